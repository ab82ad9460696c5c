"""The lessons, in teaching order."""

from tokenprism.learn.lessons.characters import BYTES
from tokenprism.learn.lessons.code import CODE
from tokenprism.learn.lessons.framing import FRAMING
from tokenprism.learn.lessons.ids import IDS
from tokenprism.learn.lessons.pictures import IMAGES
from tokenprism.learn.lessons.pieces import NUMBERS, RARE_WORDS, TOKENS
from tokenprism.learn.lessons.spelling import CASE_AND_SPACES
from tokenprism.learn.lessons.thumb import RULES_OF_THUMB
from tokenprism.learn.lessons.window import WINDOW

TWENTY_MINUTES = (TOKENS, CASE_AND_SPACES, IDS, RARE_WORDS, BYTES)
FURTHER = (NUMBERS, CODE, FRAMING, IMAGES, WINDOW, RULES_OF_THUMB)
LESSONS = {lesson.key: lesson for lesson in (*TWENTY_MINUTES, *FURTHER)}
