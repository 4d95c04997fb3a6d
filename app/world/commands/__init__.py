"""Every change that a performer can make to the world. Takes store their fields: see take/records.py."""

from app.world.commands.compare import Pin, Unpin
from app.world.commands.controller_file import ControllerFailed, RestartController, Torques
from app.world.commands.copies import ClearCopies, Perturb, Spawn
from app.world.commands.hand import Grab, Kick, Move, Release
from app.world.commands.measurement import (
    MarkKnown,
    Predict,
    RemoveMeasurement,
    ShowFit,
    ShowMeasurement,
    StartAt,
)
from app.world.commands.modes import LaunchMode
from app.world.commands.motors import Aim, ChooseJoint, SwitchMotors, Twist
from app.world.commands.plans import DropPlan, FollowPlan
from app.world.commands.playback import NextFrame, Pause, Seek, SetSpeed, SkipTo, StopAt
from app.world.commands.settings import Set
from app.world.commands.starts import Launch, Open, Relaunch, Restart
from app.world.commands.view import Pan, PointAt, ResetCamera, Zoom

__all__ = [  # not translated
    "Aim",
    "ChooseJoint",
    "ClearCopies",
    "ControllerFailed",
    "DropPlan",
    "FollowPlan",
    "Grab",
    "Kick",
    "Launch",
    "LaunchMode",
    "MarkKnown",
    "Move",
    "NextFrame",
    "Open",
    "Pan",
    "Pause",
    "Perturb",
    "Pin",
    "PointAt",
    "Predict",
    "Relaunch",
    "Release",
    "RemoveMeasurement",
    "ResetCamera",
    "Restart",
    "RestartController",
    "Seek",
    "Set",
    "SetSpeed",
    "ShowFit",
    "ShowMeasurement",
    "SkipTo",
    "Spawn",
    "StartAt",
    "StopAt",
    "SwitchMotors",
    "Torques",
    "Twist",
    "Unpin",
    "Zoom",
]
