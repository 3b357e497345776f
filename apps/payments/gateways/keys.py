"""The merchant's key files, in whichever PEM form they were saved."""

from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization as pem
from cryptography.hazmat.primitives.asymmetric import rsa


class UnusableKey(Exception):
    pass


def private_key(path: str) -> str:
    try:
        key = pem.load_pem_private_key(read(path), None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, rsa.RSAPrivateKey):
        raise UnusableKey("is not an RSA private key in PEM form without a password")
    return key.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, pem.NoEncryption()).decode()


def public_key(path: str) -> str:
    try:
        key = pem.load_pem_public_key(read(path))
    except (ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, rsa.RSAPublicKey):
        raise UnusableKey("is not an RSA public key in PEM form")
    return key.public_bytes(pem.Encoding.PEM, pem.PublicFormat.SubjectPublicKeyInfo).decode()


def read(path: str) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        # Not the path: someone may have put the key itself there.
        raise UnusableKey(f"cannot be read: {error.strerror}") from None
