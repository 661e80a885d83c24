"""Signs that a server's context, and not the request, decided how much was read or written."""

import math
import re

from ablate.models.hosted.prices import rough_tokens
from ablate.models.protocols import ChoiceRequest, GenerateRequest

SMALLEST_CONTEXT = 1024


def lost_its_start(request: GenerateRequest | ChoiceRequest, read: int, is_ollama: bool = False) -> bool:
    """Ollama cuts a long prompt to its context, or to half of it, and answers. Only the count shows it."""
    if read < SMALLEST_CONTEXT:
        return False
    texts = [message.content for message in request.messages]
    words, expected = len(re.findall(r"\w\S*", " ".join(texts))), rough_tokens(texts)
    fills_a_context = abs(read - 2 ** round(math.log2(read))) <= 2
    return read < min(words, expected) or (fills_a_context and (is_ollama or expected > 1.25 * read))


def stopped_early(written: int, limit: int) -> bool:
    """Of a cut-off reply. Servers' counts can fall a few tokens short of a limit that was reached."""
    return written < 0.9 * limit
