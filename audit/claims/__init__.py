"""What memories and their owner assert, and how one assertion bears on another. The checks share this."""
