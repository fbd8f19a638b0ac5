"""From source tokens to output tokens: greedy, drafted from the source, or by beam search."""
