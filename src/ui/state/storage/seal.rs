//! Encrypts what other pages of the origin must not read.
//!
//! WebCrypto is not used, because a page on plain HTTP lacks it, and items must be read without waiting.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use chacha20poly1305::{ChaCha20Poly1305, KeyInit, Nonce, aead::Aead};
use sha2::{Digest, Sha256};

const NONCE_BYTES: usize = 12;
const TEXT_PREFIX: &str = "v=1&sealed=";
/// How much longer sealing makes a piece.
pub const TAG_BYTES: usize = 16;

fn hash(parts: &[&[u8]]) -> [u8; 32] {
    parts.iter().fold(Sha256::new(), |hasher, part| hasher.chain_update(part)).finalize().into()
}

/// A name for `bytes` that does not give them away, in hexadecimal.
pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    hash(&[b"name:", bytes.as_ref()])[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}

#[derive(Clone)]
pub struct Seal {
    key: [u8; 32],
}

impl Seal {
    pub fn new(secret: &str) -> Self {
        Self { key: hash(&[b"key:", secret.as_bytes()]) }
    }

    fn cipher(&self) -> ChaCha20Poly1305 {
        ChaCha20Poly1305::new(&self.key.into())
    }

    /// The nonce is a keyed hash of the text, so two texts never share one.
    pub fn close_text(&self, text: &str) -> Option<String> {
        let nonce = &hash(&[&self.key, &hash(&[text.as_bytes()])])[..NONCE_BYTES];
        let sealed = self.cipher().encrypt(Nonce::from_slice(nonce), text.as_bytes()).ok()?;
        Some(format!("{TEXT_PREFIX}{}", URL_SAFE_NO_PAD.encode([nonce, &sealed].concat())))
    }

    pub fn open_text(&self, stored: &str) -> Option<String> {
        let bytes = URL_SAFE_NO_PAD.decode(stored.strip_prefix(TEXT_PREFIX)?).ok()?;
        let (nonce, sealed) = bytes.split_at_checked(NONCE_BYTES)?;
        String::from_utf8(self.cipher().decrypt(Nonce::from_slice(nonce), sealed).ok()?).ok()
    }

    /// The piece's number is its nonce, so the secret must be used for one content only.
    pub fn close_piece(&self, number: u64, piece: &[u8]) -> Option<Vec<u8>> {
        self.cipher().encrypt(&piece_nonce(number), piece).ok()
    }

    pub fn open_piece(&self, number: u64, piece: &[u8]) -> Option<Vec<u8>> {
        self.cipher().decrypt(&piece_nonce(number), piece).ok()
    }
}

fn piece_nonce(number: u64) -> Nonce {
    Nonce::clone_from_slice(&u128::from(number).to_le_bytes()[..NONCE_BYTES])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_piece_opens_only_with_its_secret_and_in_its_place() {
        let (seal, text) = (Seal::new("rye"), b"the oven is cold");
        let piece = seal.close_piece(3, text).unwrap();
        assert_eq!(piece.len(), text.len() + TAG_BYTES);
        assert_eq!(seal.open_piece(3, &piece).unwrap(), text);
        assert_eq!((seal.open_piece(4, &piece), Seal::new("oat").open_piece(3, &piece)), (None, None));
    }
}
