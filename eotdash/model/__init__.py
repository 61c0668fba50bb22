"""The label model of Manggala, Hoos and Nalisnick: two priors, one likelihood, and inference."""
