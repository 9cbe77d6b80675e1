"""The Textual dashboard."""

import os

# A key that comes just after a paint waits up to two frames for the next. Textual reads this when it is first imported,
# and draws no frame while nothing changes.
os.environ.setdefault("TEXTUAL_FPS", "240")
