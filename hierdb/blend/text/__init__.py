"""From texts to features: characters, words and their stems, then pairs and 4-grams."""
