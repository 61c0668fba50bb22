"""Who is good, what each confuses, and whom to drop."""
