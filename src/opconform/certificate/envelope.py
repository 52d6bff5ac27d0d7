"""DSSE, the envelope in which an in-toto statement is signed."""

import base64
import json

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from pydantic import Base64Bytes, Field

from opconform.certificate.invalid import InvalidBundle, parsed
from opconform.certificate.keys import key_id
from opconform.verdict.model import Stored

PAYLOAD_TYPE = "application/vnd.in-toto+json"


class _Signature(Stored):
    keyid: str = ""
    sig: Base64Bytes


class _Envelope(Stored):
    payload_type: str = Field(alias="payloadType")
    payload: Base64Bytes
    signatures: list[_Signature] = Field(min_length=1, max_length=16)


def signed_bytes(payload_type: str, payload: bytes) -> bytes:
    """DSSE's pre-authentication encoding."""
    kind = payload_type.encode()
    return b"DSSEv1 %d %b %d %b" % (len(kind), kind, len(payload), payload)


def seal(payload: bytes, key: Ed25519PrivateKey) -> bytes:
    signature = key.sign(signed_bytes(PAYLOAD_TYPE, payload))
    envelope = {
        "payloadType": PAYLOAD_TYPE,
        "payload": base64.b64encode(payload).decode(),
        "signatures": [{"keyid": key_id(key.public_key()), "sig": base64.b64encode(signature).decode()}],
    }
    return json.dumps(envelope).encode() + b"\n"


def unchecked_payload(text: bytes) -> bytes:
    """The payload, whoever signed it."""
    return parsed(_Envelope, text, "the signature's envelope").payload


def unseal(text: bytes, key: Ed25519PublicKey) -> bytes:
    """The payload, if this key signed it."""
    envelope = parsed(_Envelope, text, "the signature's envelope")
    if envelope.payload_type != PAYLOAD_TYPE:
        raise InvalidBundle("the envelope does not hold an in-toto statement")
    for signature in envelope.signatures:
        try:
            key.verify(signature.sig, signed_bytes(PAYLOAD_TYPE, envelope.payload))
        except InvalidSignature:
            continue
        return envelope.payload
    if any(signature.keyid == key_id(key) for signature in envelope.signatures):
        raise InvalidBundle("the signature does not match: the statement was changed after it was signed")
    named = envelope.signatures[0].keyid[:16]
    raise InvalidBundle(f"the signature is not by the key given ({key_id(key)[:16]}): it names another key ({named})")
