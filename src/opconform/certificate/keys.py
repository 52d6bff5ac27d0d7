"""Ed25519 keys, in the PEM files that OpenSSL also reads."""

import hashlib
import os
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat

from opconform.errors import InputError
from opconform.yamlfile import read_text


def key_id(key: Ed25519PublicKey) -> str:
    return hashlib.sha256(key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)).hexdigest()


def public_path(path: Path) -> Path:
    return Path(f"{path}.pub")


def _create(path: Path, content: bytes, mode: int) -> None:
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
        file.write(content)


def write_key_pair(path: Path) -> Ed25519PublicKey:
    for half in (path, public_path(path)):
        if os.path.lexists(half):
            raise InputError("it already exists, and a key is never overwritten. Give another name.", half)
    path.parent.mkdir(parents=True, exist_ok=True)
    key = Ed25519PrivateKey.generate()
    _create(path, key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()), 0o600)
    _create(public_path(path), key.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo), 0o644)
    return key.public_key()


def _read_pem(path: Path) -> bytes:
    try:
        return "\n".join(line.strip() for line in read_text(path).splitlines()).encode()
    except InputError as error:
        raise InputError(f"not usable as a key: {error.cause.partition('.')[0]}", path) from None


def read_private_key(path: Path) -> Ed25519PrivateKey:
    pem = _read_pem(path)
    if b"PUBLIC KEY" in pem:
        raise InputError("this is a public key. Signing needs the private one, whose name lacks '.pub'.", path)
    try:
        key = serialization.load_pem_private_key(pem, password=None)
    except TypeError:
        raise InputError("the key has a password, which opconform cannot ask for", path) from None
    except (ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PrivateKey):
        raise InputError("not an Ed25519 private key in PEM form. `opconform keygen` makes one.", path)
    return key


def read_public_key(path: Path) -> Ed25519PublicKey:
    pem = _read_pem(path)
    if b"PRIVATE KEY" in pem:
        raise InputError("this is a private key. Verifying needs the public one, whose name ends in '.pub'.", path)
    try:
        key = serialization.load_pem_public_key(pem)
    except (ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PublicKey):
        raise InputError("not an Ed25519 public key in PEM form", path)
    return key
