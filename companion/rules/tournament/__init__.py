"""Club nights: the roster, the formats, the seating and the standings of a tournament."""
