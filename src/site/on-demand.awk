# Reads a module's call graph from `wasm-opt --print-call-graph`, and prints the functions that load on demand: those
# whose names match `pattern`, and those that only they can call.
BEGIN { FS = "\"" }

# The graph's key is indented further.
/^    / { next }
/fillcolor="white"/ { is_defined[$2] = 1 }
# An export or a function pointer may be called from anywhere.
/fillcolor="gray"|rounded"\];$/ { is_root[$2] = 1 }
/" -> "/ { callees[$2, ++callee_count[$2]] = $4 }

# A value is dropped even if it is an empty option.
function keep(name) {
  if (!(name in is_kept) && (name !~ pattern || name ~ /drop_in_place/)) {
    is_kept[name] = 1
    queue[++queued] = name
  }
}

END {
  for (name in is_root) keep(name)
  for (at = 1; at <= queued; at++) {
    for (call = 1; call <= callee_count[queue[at]]; call++) keep(callees[queue[at], call])
  }
  for (name in is_defined) if (!(name in is_kept)) print name
}
