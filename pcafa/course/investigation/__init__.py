"""An assignment on judgement: a client's table, from a population that only the key knows."""

from pcafa.course.investigation.sheet import AnswerSheet

__all__ = ["AnswerSheet"]  # students' notebooks import it from here
