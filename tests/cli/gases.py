"""Small gases for the tests. Each states every key that shapes it, so that no test depends on a default."""

from support import one

INERT = {"buoyancy": 0, "weight": 0, "swirl": 0, "disturbance": 0, "eddies": 0, "viscosity": 0, "burn": 0, "cooling": 0,
         "soot": 0, "expansion": 0, "fade": 0}
LIVELY = {**INERT, "buoyancy": 6, "swirl": 0.5, "disturbance": 0.5, "eddies": 1, "burn": 4, "cooling": 2, "soot": 0.3,
          "expansion": 0.3, "fade": 1}


def gas(rules=INERT, **keys):
    return {"box": [4, 4, 4], "position": [0, 0, 0], "cells": 32, "detail": 1, "steps": 30, **rules,
            "draw": {"density": 4}, **keys}


def puff(size=1, **keys):
    """A ball of smoke, fed at time 0 alone. It is black, since light adds to alpha."""
    return one(**{"life": 0.01, "size": size, "alpha": 1, "color": "black", "feed": {"smoke": 1}, "draw": "none", **keys})


def burner(**keys):
    return {"position": [0, -1, 0], "shape": {"disc": 0.3}, "rate": 300, "life": 0.1, "speed": 0.5, "size": 0.4,
            "alpha": 1, "color": "black", "feed": {"fuel": 1, "heat": 1, "smoke": 0.5}, "draw": "none", **keys}
