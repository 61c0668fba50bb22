"""What to buy next time: whom to ask, at what price, and which items need another vote."""
