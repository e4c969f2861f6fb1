"""Leaves out pictures of pages whose text is sent too, and tells the seat which."""

from bot.core.evidence import Evidence


def keeping(evidence: Evidence, number: int) -> Evidence:
    """The evidence with only its first `number` optional pictures. Readers put those that matter most first."""
    dropped = [image for image in evidence.images if image.optional][number:]
    if not dropped:
        return evidence
    told = f"You are not shown these pictures, so say so if they matter: {'; '.join(image.name for image in dropped)}"
    images = tuple(image for image in evidence.images if image not in dropped)
    return evidence.model_copy(update={"images": images, "receipt": f"{evidence.receipt}\n{told}".strip()})
