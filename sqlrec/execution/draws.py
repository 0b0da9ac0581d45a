"""Random choices that every engine makes alike: the MD5 of a seed and some ids, compared as text."""


def share_of_draws(share: float) -> str:
    """The text that this share of all MD5 digests sorts below."""
    return "g" if share >= 1 else f"{int(share * 16**8):08x}"
