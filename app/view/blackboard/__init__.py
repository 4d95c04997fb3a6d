"""The blackboard: a scene's derivation over the whole stage, a step for each click."""
