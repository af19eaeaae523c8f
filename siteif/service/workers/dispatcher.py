"""The supervisor's share of the background work: Celery beat, and starting workers."""

import logging
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from celery.beat import SchedulingError
from django.db import Error, connection
from kombu.exceptions import OperationalError

from siteif.celery import app
from siteif.core.schedule import QUEUES
from siteif.service.processes import Children
from siteif.service.workers.beat import DatabaseScheduler
from siteif.service.workers.pool import WorkerPool
from siteif.service.workers.priority import Priorities

logger = logging.getLogger(__name__)


class Dispatcher:
    """Outlasts any failure: what is lost at one tick is connected again at the next."""

    def __init__(self, queues: Collection[str], *, beat: bool) -> None:
        self._pool = WorkerPool(queues)
        self._priorities = Priorities()
        self._beat = DatabaseScheduler(app) if beat else None
        self._broker = app.connection_for_write()
        self._producer: Any = None

    def __call__(self, children: Children) -> None:
        self._priorities.tick(children)
        try:
            self._producer = self._producer or self._connect()
            if self._beat:
                self._beat.tick()
            self._pool.tick(children, self._producer.channel, quiet=bool(self._beat and self._beat.resting))
        except Error as error:
            logger.error("The database failed: %s", error)
            connection.close()
        except Exception as error:
            cause = error.__context__ if isinstance(error, SchedulingError) else error
            lost = (OperationalError, OSError, *self._broker.connection_errors, *self._broker.channel_errors)
            if isinstance(cause, lost):
                logger.error("Waiting for the broker: %s", cause)
            else:
                logger.exception("Could not hand out work.")
            with suppress(Exception):
                self._broker.collect()
            self._broker, self._producer = app.connection_for_write(), None

    def _connect(self) -> Any:
        self._broker.connect()
        producer = app.amqp.Producer(self._broker.default_channel, auto_declare=False)
        if self._beat:
            self._beat.producer = producer
            for queue in QUEUES:  # an earlier version may have left messages for tasks that are gone
                producer.channel.queue_purge(queue)
        return producer
