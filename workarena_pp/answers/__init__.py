"""Typed answers, and whether a message gives them."""

from workarena_pp.answers.rule import MAX_MESSAGE_LENGTH, Problem, problem_with
from workarena_pp.answers.values import Codes, Day, Expected, Label, Number

__all__ = ["MAX_MESSAGE_LENGTH", "Codes", "Day", "Expected", "Label", "Number", "Problem", "problem_with"]
