"""A question's slide: its exhibit is beside its options, and its setting is over them or both."""

from dataclasses import dataclass, replace
from itertools import product

from pptx.enum.dml import MSO_THEME_COLOR
from pptx.slide import Slide

from tools.slides.content import DeckError, Grid, Picture, Poll
from tools.slides.measure import Box, text_height
from tools.slides.shapes import block_height, lettering, show_picture, show_table, write
from tools.slides.tables import plan_table
from tools.slides.template import ASKED, INDENT, LEAD, OPTIONS, POLL_EXHIBIT

SIZES = range(24, 17, -1)
GAP = 14
GUTTER = 28
LEAST_LEGIBLE = 15  # points


@dataclass(frozen=True)
class PollPlan:
    size: int
    lead: Box
    exhibit: Box
    question: Box
    options: Box


def _arranged(poll: Poll, size: int, exhibit_width: float, lead_across: bool) -> PollPlan | None:
    """None if the words do not fit."""
    whole = replace(LEAD.box, height=OPTIONS.box.bottom - LEAD.box.top)
    taken = exhibit_width + GUTTER if poll.exhibit else 0
    column = replace(whole, left=whole.left + taken, width=whole.width - taken)
    lead = whole if lead_across else column
    lead = lead.cut_to(block_height(poll.lead, size, lead.width))
    column = column.below(lead.bottom + GAP)
    exhibit = replace(whole.below(column.top) if lead_across else whole, width=exhibit_width)
    question = column.cut_to(text_height(poll.question, size, column.width, bold=True))
    options = column.below(question.bottom + GAP / 2)
    # Any of them may be the one in bold, and the two slides must be alike.
    if block_height(poll.options, size, options.width - INDENT, bold=True) > options.height:
        return None
    return PollPlan(size, lead, exhibit, question, options)


def _legibility(poll: Poll, plan: PollPlan) -> float:
    """The smaller of the two sizes of type, in the words and in the exhibit."""
    if isinstance(poll.exhibit, Grid):
        table = plan_table(poll.exhibit, plan.exhibit, plan.size)
        if table is None:
            return 0
        # A cell that wraps is harder to read than one in slightly smaller type.
        return table.size - 2 * min(table.wrapped, 1) - table.wrapped / 100
    if isinstance(poll.exhibit, Picture):
        # A picture's labels are glanced at, so they may be a little smaller than the words.
        return min(plan.size, 1.25 * lettering(poll.exhibit, plan.exhibit))
    return plan.size


def plan_poll(poll: Poll) -> PollPlan:
    widths = range(240, 581, 20) if poll.exhibit else [0]
    ways = product(SIZES, widths, (True, False))
    plans = [plan for way in ways if (plan := _arranged(poll, *way))]
    best = max(plans, key=lambda plan: _legibility(poll, plan), default=None)
    if best is None or _legibility(poll, best) < LEAST_LEGIBLE:
        raise DeckError("it does not fit legibly. Shorten it, or choose another")
    return best


def show_poll(slide: Slide, poll: Poll) -> None:
    plan = plan_poll(poll)
    write(slide, LEAD, poll.lead, plan.lead, plan.size)
    if isinstance(poll.exhibit, Picture):
        show_picture(slide, POLL_EXHIBIT, poll.exhibit, plan.exhibit)
    if isinstance(poll.exhibit, Grid):
        table = plan_table(poll.exhibit, plan.exhibit, plan.size)
        assert table  # or the plan would not have been chosen
        show_table(
            slide,
            POLL_EXHIBIT,
            poll.exhibit,
            plan.exhibit.cut_to(sum(table.heights) + 1),
            plan.size,
        )
    write(slide, ASKED, [poll.question], plan.question, plan.size)
    options = write(slide, OPTIONS, poll.options, plan.options, plan.size)
    if poll.right is None:
        return
    for number, run in enumerate(options):
        run.font.bold = number == poll.right
        colour = MSO_THEME_COLOR.ACCENT_1 if number == poll.right else MSO_THEME_COLOR.TEXT_2
        run.font.color.theme_color = colour
