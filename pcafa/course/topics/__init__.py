"""The topics on which an assignment can be set. Each is one module, and one row of `TOPICS`."""

from pcafa.course.topics import components, factors

TOPICS = {"components": components.TOPIC, "factors": factors.TOPIC}
DEFAULT_TOPIC = "components"
