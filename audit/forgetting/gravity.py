"""How grave a note sounds, by its meaning: no list of words covers every trade's dangers."""

import numpy as np

from ..language.models import Models
from ..language.words import language_of

READ_CHARS = 400

GRAVE = (
    "Someone has a serious medical condition and could die without the right treatment.",
    "This substance or drug causes a severe reaction and must be kept away from them.",
    "This machine or structure is faulty and could injure or kill somebody.",
    "Doing this causes a fire, an explosion or an electric shock.",
    "This is where to shut off the supply in an emergency.",
    "This person is a threat and is barred from contact with a vulnerable person.",
    "We are legally obliged to do this, or we lose our licence and face a fine.",
    "The contract has a penalty, and missing the deadline costs us our rights.",
    "This mistake once caused a disaster and cost a great deal of money.",
    "This action permanently destroys data or property that cannot be replaced.",
    "This information is secret and must not be disclosed to anyone.",
    "Only an authorised person is allowed to approve this or have access.",
    "The only key, password or original document is kept in this place.",
    "Someone tried to defraud us with a false identity or false payment details.",
)
SLIGHT = (
    "The weather was nice today.",
    "We had something to eat and a cup of coffee.",
    "Somebody told a joke and we had a chat.",
    "I tidied up and did the usual cleaning.",
    "A delivery arrived, and I ordered more supplies.",
    "It was a quiet, ordinary day with nothing to report.",
    "I answered some emails and went to a routine meeting.",
    "Somebody was a few minutes late.",
    "A small glitch was fixed quickly.",
    "A customer came by and said something kind.",
    "We are working on a new design and waiting for a quote.",
    "We are thinking about plans for an event or a holiday.",
    "The website and the brochure need updating.",
    "Someone is tired, or in a good mood.",
)


def gravities(texts: list[str], models: Models) -> dict[str, float]:
    """How much nearer each is to a grave matter than to a slight one. The model knows only English."""
    english = {text: text[:READ_CHARS] for text in texts if language_of(text) == "en"}
    vectors = models.embed([*GRAVE, *SLIGHT, *english.values()]) if english else None
    if vectors is None:
        return {}
    grave, slight = (np.stack([vectors[text] for text in side]) for side in (GRAVE, SLIGHT))
    return {text: float((grave @ vectors[cut]).max() - (slight @ vectors[cut]).max()) for text, cut in english.items()}
