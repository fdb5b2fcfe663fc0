"""The topics on which an assignment can be set. Each is a `Topic`, and one row of `TOPICS`."""

from pcafa.course.cases import Topic
from pcafa.course.investigation.topic import INVESTIGATION
from pcafa.course.topics import components, factors

TOPICS: dict[str, Topic] = {
    "components": components.TOPIC,
    "factors": factors.TOPIC,
    "investigation": INVESTIGATION,
}
DEFAULT_TOPIC = "components"
