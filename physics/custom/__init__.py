"""Systems that users write down: from formulas for where the bodies are to a running Mechanism."""
