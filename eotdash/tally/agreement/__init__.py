"""How far the sources agree: overall, pair by pair, and set against set."""
