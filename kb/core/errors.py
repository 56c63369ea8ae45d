"""Faults that a user can mend. Each message is fit to show as it is."""


class IrrlError(Exception):
    """The base of every expected fault."""


class InputError(IrrlError):
    """A word, scene, file or setting that cannot be used."""


class RuleError(IrrlError):
    """An ASP program that cannot be used."""


class StoreError(IrrlError):
    """A knowledge base that cannot be read or written."""


class NoPlanError(IrrlError):
    """Goals that cannot be reached."""


class CancelledError(IrrlError):
    """Long work that the person stopped."""
