// Hands the log in the current tab to the viewer. The landing page fills in the viewer's address, and joins the lines.
(() => {
  const viewer = new URL("#handover", "{{viewer}}");
  const log = document.querySelector("body > pre")?.textContent ?? (getSelection()?.toString() || document.body.innerText);
  const name = location.pathname.split("/").filter(Boolean).pop() ?? location.host;
  const tab = window.open(viewer);
  if (!tab) alert("logpleat could not open a tab. Allow pop-ups here, or save the log and drop it on logpleat.");
  addEventListener("message", (event) => {
    if (event.source === tab && event.origin === viewer.origin && event.data?.logpleat === "ready") {
      tab?.postMessage({ logpleat: "open", name, log }, viewer.origin);
    }
  });
})();
