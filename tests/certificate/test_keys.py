import stat

import pytest

from opconform.certificate.envelope import signed_bytes
from opconform.certificate.keys import key_id, read_private_key, read_public_key, write_key_pair
from opconform.errors import InputError
from support.commands import opconform


def test_keygen_writes_a_private_pair_and_never_overwrites_it(tmp_path):
    key, public = tmp_path / "acme.key", tmp_path / "acme.key.pub"
    made = opconform("keygen", "--out", key)
    assert made.returncode == 0
    assert stat.S_IMODE(key.stat().st_mode) == 0o600
    assert key_id(read_private_key(key).public_key()) == key_id(read_public_key(public))
    assert key_id(read_public_key(public)) in made.stdout
    before = key.read_bytes()
    again = opconform("keygen", "--out", key)
    assert (again.returncode, key.read_bytes()) == (2, before)
    assert "never overwritten" in again.stderr


def test_a_public_half_alone_is_not_overwritten_either(tmp_path):
    (tmp_path / "key.pub").write_text("mine")
    with pytest.raises(InputError, match="already exists"):
        write_key_pair(tmp_path / "key")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_key_survives_an_email(tmp_path, keys):
    pasted = "\ufeff" + "".join(f"  {line} \r\n" for line in keys.path.with_suffix(".pub").read_text().splitlines())
    (tmp_path / "pasted").write_bytes(pasted.encode())
    assert key_id(read_public_key(tmp_path / "pasted")) == key_id(keys.public)


def test_the_wrong_file_is_named_as_such(tmp_path, keys):
    (tmp_path / "junk").write_bytes(b"\xff\x00")
    (tmp_path / "empty").touch()
    for read, path, cause in [
        (read_public_key, keys.path, "this is a private key"),
        (read_private_key, keys.path.with_suffix(".pub"), "this is a public key"),
        (read_private_key, tmp_path / "junk", "not usable as a key"),
        (read_public_key, tmp_path / "empty", "not an Ed25519 public key"),
        (read_private_key, tmp_path / "absent", "No such file"),
    ]:
        with pytest.raises(InputError, match=cause):
            read(path)


def test_what_is_signed_is_dsses_encoding():
    assert signed_bytes("a/b", "größe".encode()) == "DSSEv1 3 a/b 7 größe".encode()
