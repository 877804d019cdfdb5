//! Boosted decision trees, which turn a candidate's features into a score.

use foldhash::HashMap;

#[derive(Clone, Copy)]
enum Node {
    Leaf(f32),
    /// The next node applies if the feature is below the threshold, and otherwise the one at `above`.
    Split {
        feature: u16,
        threshold: f32,
        above: u32,
    },
}

/// A fitted model.
#[derive(Default)]
pub struct Trees {
    /// The features in the order in which they are given.
    #[cfg(test)]
    pub names: Vec<String>,
    nodes: Vec<Node>,
    roots: Vec<u32>,
}

impl Trees {
    /// After any comments, `text` has a line with the features' names, and then a line for each tree. A tree is a
    /// leaf's score, or `NAME<THRESHOLD` and the trees for yes and for no.
    #[inline(never)]
    pub fn parse(text: &str) -> Self {
        let mut lines = text.lines().filter(|line| !line.starts_with('#'));
        let names = lines.next().unwrap_or_default().split_whitespace();
        let features = names.clone().zip(0..).collect();
        let mut trees = Self {
            #[cfg(test)]
            names: names.map(str::to_owned).collect(),
            ..Self::default()
        };
        for line in lines {
            trees.roots.push(trees.nodes.len() as u32);
            trees.parse_node(&mut line.split(' '), &features);
        }
        trees
    }

    fn parse_node(&mut self, words: &mut std::str::Split<char>, features: &HashMap<&str, u16>) {
        let (at, word) = (self.nodes.len(), words.next().unwrap_or_default());
        self.nodes.push(Node::Leaf(word.parse().unwrap_or(0.0)));
        if let Some((name, threshold)) = word.split_once('<') {
            self.parse_node(words, features);
            let feature = features.get(name).copied().unwrap_or(0);
            self.nodes[at] =
                Node::Split { feature, threshold: threshold.parse().unwrap_or(0.0), above: self.nodes.len() as u32 };
            self.parse_node(words, features);
        }
    }

    /// Returns the logarithm of the odds. `features` must be in the order of `names`.
    /// One may be missing, so that the engine still runs while a model is fitted to fewer.
    #[inline(never)]
    pub fn score(&self, features: &[f32]) -> f32 {
        let leaf = |&root: &u32| {
            let mut at = root as usize;
            loop {
                match self.nodes[at] {
                    Node::Leaf(score) => return score,
                    Node::Split { feature, threshold, .. } if features.get(usize::from(feature)) < Some(&threshold) => {
                        at += 1
                    }
                    Node::Split { above, .. } => at = above as usize,
                }
            }
        };
        self.roots.iter().map(leaf).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_leaves_of_all_trees_add_up() {
        let trees = Trees::parse("# two trees\nheat age\n-1\nage<5 heat<2 -9 1 9\n");
        assert_eq!([[0.0, 0.0], [3.0, 0.0], [0.0, 7.0]].map(|features| trees.score(&features)), [-10.0, 0.0, 8.0]);
    }
}
