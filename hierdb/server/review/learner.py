"""The thread on which the model follows a review's decisions."""

import logging
import threading
import time

from hierdb.server.review.session import Session
from hierdb.store.connection import first_line

log = logging.getLogger(__name__)

SHORTEST_REST_SECONDS, LONGEST_REST_SECONDS = 1, 30


class Learner:
    def __init__(self, session: Session) -> None:
        self.problem: str | None = None
        self._session = session
        self._turn, self._stopped = threading.Lock(), threading.Event()
        self._thread = threading.Thread(target=self._follow, name="hierdb-learn", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def finish(self) -> None:
        self._stopped.set()
        if self._session.journal.pending:
            log.info("Learning the last decisions.")
        self._thread.join()
        self.catch_up()

    def catch_up(self) -> None:
        """Learn what is pending. If that fails, the journal keeps it for the next try."""
        with self._turn:
            if not self._session.journal.pending:
                return
            try:
                self._session.learn()
            except Exception as error:  # whatever it is, the person must be able to go on
                problem = f"Decisions are saved, but not yet learned: {first_line(error)}"
                if problem != self.problem:
                    log.warning("%s", problem)
                self.problem = problem
            else:
                self.problem = None

    def _follow(self) -> None:
        """It rests as long as it worked, which leaves the machine usable for hours."""
        worked = 0.0
        while not self._stopped.wait(min(max(worked, SHORTEST_REST_SECONDS), LONGEST_REST_SECONDS)):
            start = time.monotonic()
            self.catch_up()
            worked = time.monotonic() - start
