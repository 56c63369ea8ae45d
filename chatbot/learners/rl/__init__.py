"""Learning what to do: Q-learning and SARSA over a table or RIB."""
