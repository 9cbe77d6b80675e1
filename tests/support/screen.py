"""Drives the dashboard as a user would. Toasts are not shown: they leave on a timer, which no test may race."""

import asyncio
from contextlib import asynccontextmanager

from memaudit.tui.dashboard.app import Dashboard

from . import PATIENCE_SECONDS


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def screen(self):
        return "\n".join(strip.text.rstrip() for strip in self.app.screen._compositor.render_strips())

    async def press(self, *keys):
        """Each key, and then whatever it set going."""
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def type(self, text):
        await self.pilot.press(*text)
        await self.settle()

    async def settle(self):
        quiet = 0
        async with asyncio.timeout(PATIENCE_SECONDS):
            while quiet < 2:
                await self.pilot.pause()
                is_busy = any(not worker.is_finished and worker.group != "watch" for worker in self.app.workers)
                quiet = 0 if is_busy else quiet + 1

    async def sees(self, text):
        """While work may still be going on."""
        async with asyncio.timeout(PATIENCE_SECONDS):
            while text not in self.screen:
                await self.pilot.pause(0.05)

    async def wait_for(self, text):
        await self.sees(text)
        await self.settle()

    async def open(self, view):
        await self.pilot.click(f"Tab#{view}")
        await self.settle()


@asynccontextmanager
async def dashboard(workspace, size=(160, 40), **options):
    async with Dashboard(workspace, **options).run_test(size=size) as pilot:
        user = User(pilot)
        await user.wait_for("· watching")
        yield user
