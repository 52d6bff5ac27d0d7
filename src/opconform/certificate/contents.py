"""The checks of a bundle that need no judging: its signature, its files and its specs."""

import tempfile
from collections.abc import Mapping
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from opconform.certificate import archive
from opconform.certificate.archive import Archive
from opconform.certificate.claim import ClaimFile
from opconform.certificate.envelope import unseal
from opconform.certificate.invalid import InvalidBundle, parsed
from opconform.certificate.keys import key_id
from opconform.certificate.published import judging_documents, read_record, spec_digest, spec_digests
from opconform.certificate.scope import Scope, scope_of
from opconform.certificate.statement import PREDICATE_TYPES, STATEMENT_TYPE, Certificate, Outline, Statement
from opconform.errors import InputError
from opconform.rules import FIRST_RULES, NEWEST_RULES
from opconform.spec.profiles import load_profile
from opconform.text import shorten
from opconform.yamlfile import read_yaml


def signed_certificate(bundle: Archive, key: Ed25519PublicKey) -> Certificate:
    """Once it is sure that this key signed it, and with it exactly the bundle's files."""
    bundle.sha256(archive.ENVELOPE)  # reports damage
    payload = unseal(bundle.read(archive.ENVELOPE), key)
    outline = parsed(Outline, payload, "the statement")
    if outline.statement_type != STATEMENT_TYPE or outline.predicate_type not in PREDICATE_TYPES.values():
        kind = shorten(outline.predicate_type, 100)
        raise InvalidBundle(f"the statement is of the type {kind}, which this release does not know. A later one may.")
    statement = parsed(Statement, payload, "the statement")
    certificate = statement.predicate
    if certificate.key != key_id(key):
        raise InvalidBundle("the certificate names another key than the one that signed it")
    if statement.predicate_type != PREDICATE_TYPES[certificate.format]:
        raise InvalidBundle(f"the statement's type is not that of its format, {certificate.format}")
    bundle.check_files(statement.subject)
    return certificate


def published_scope(certificate: Certificate) -> Scope:
    """The certificate's cases, to be judged by its own rules."""
    rules = certificate.rules
    if not FIRST_RULES <= rules <= NEWEST_RULES:
        raise InvalidBundle(f"it was judged by rules {rules}, which this release does not know. A later one may.")
    if (certificate.format == 1) != (rules == FIRST_RULES):
        raise InvalidBundle(f"no certificate of format {certificate.format} was judged by rules {rules}")
    try:
        profile = load_profile(certificate.profile)
        if (profile.kept or NEWEST_RULES) > rules:
            raise InvalidBundle(f"{profile.label} is newer than rules {rules}, which cannot judge it")
        if read_record(profile.label).profile != certificate.profile:
            raise InputError("it must be written as NAME@VERSION")
    except InputError as error:
        named = shorten(certificate.profile, 80)
        cause = f"'{named}' is no profile that this release knows, though a later one may: {error}"
        raise InvalidBundle(cause) from None
    return scope_of(certificate.profile, certificate.seed, ClaimFile(certificate.claim), rules)


def _check_specs(bundle: Archive, stated: Mapping[str, str], published: Mapping[str, str], owner: str) -> None:
    """`owner` is the profile or the rules that these specs belong to."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "spec.yaml"
        for name, digest in published.items():
            copy.write_bytes(bundle.read(name))
            try:
                found = spec_digest(read_yaml(copy))
            except InputError as error:
                raise InvalidBundle(f"{name} is not the published spec of {owner}: {error.cause}") from None
            if found != digest:
                raise InvalidBundle(f"{name} is not the published spec of {owner}")
    if stated != published:
        raise InvalidBundle(f"the statement's digests of specs are not the published ones of {owner}")


def check_contents(bundle: Archive, certificate: Certificate, scope: Scope) -> None:
    """That it has the files of its claim and no others, and that its specs are the published ones."""
    judging = {} if certificate.format == 1 else spec_digests(judging_documents(scope.inside))
    wanted = {archive.ENVELOPE, archive.RESULTS, archive.OBSERVATIONS, archive.PAGE, archive.BADGE}
    wanted |= {*scope.record.specs, *judging, *(archive.outputs_name(plan.op) for plan in scope.inside.plans)}
    wanted |= {archive.MAPPING} if certificate.implementation.route == "mapping" else set()
    if missing := wanted - bundle.sizes.keys():
        raise InvalidBundle(f"{min(missing)} is missing from the bundle")
    if strays := bundle.sizes.keys() - wanted:
        raise InvalidBundle(f"{min(strays)} has no place in a bundle for this claim")
    _check_specs(bundle, certificate.specs, scope.record.specs, scope.record.profile)
    _check_specs(bundle, certificate.judging_specs, judging, f"rules {certificate.rules}")
