"""The window after the user has quit, while outputs are still being written."""

from time import monotonic

import pygame

from app.interruptions import interruption_count
from app.jobs import AwaitedOutput
from app.view.theme import theme_of
from app.window.session import Session
from app.window.startup import quits
from swinglab_language import listed, tr

QUIET_SECONDS = 0.25  # a shorter wait is not worth a message


class WaitingScreen:
    """Shows what quitting waits for, and cuts that short when the user quits again."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._began = monotonic()
        self._announced = False
        # A key that is still down repeats, and that is no second press.
        self._keys_down = pygame.key.get_pressed()
        self._keys_released: set[int] = set()
        self._quitting_interruptions = min(1, interruption_count()) if session.running else 0

    def update(self, outputs: list[AwaitedOutput]) -> None:
        session = self._session
        if self._asked_again():
            session.jobs.cut_short.set()
        if monotonic() < self._began + QUIET_SECONDS:
            return
        names = listed(dict.fromkeys(output.name for output in outputs))
        if session.jobs.cut_short.is_set():
            advice = tr("Stopping, and keeping what is finished")
        else:
            advice = tr("Press Q or Esc to stop now and keep what is finished")
            if not self._announced:
                self._announced = True
                session.messages.announce(
                    tr("Waiting for {names}. Press Ctrl-C, or Q in the window, to stop now.", names=names)
                )
        awaited = tr("Waiting for {name}", name=outputs[0].name)
        if len(outputs) > 1:
            awaited = tr("Waiting for {name} and {count} more", name=outputs[0].name, count=len(outputs) - 1)
        progress = min(output.progress() for output in outputs)
        theme = theme_of(session.world.view)
        session.display.show_progress(theme, tr("Finishing"), f"{awaited}\n{advice}", progress)

    def _asked_again(self) -> bool:
        asked = interruption_count() > self._quitting_interruptions
        for event in pygame.event.get():
            if event.type == pygame.KEYUP:
                self._keys_released.add(event.key)
            elif event.type == pygame.KEYDOWN and self._is_repeat(event.key):
                continue
            elif quits(event) or (event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE):
                asked = True
        return asked

    def _is_repeat(self, key: int) -> bool:
        return self._keys_down[key] and key not in self._keys_released
