// The path that the 3D view flies, without a browser.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Flight } from '../../web/city/flight.js';

const FRAME_S = 0.01;
const shot = (x, z, yaw = 0) => ({ x, y: 100, z, yaw, pitch: 10 });
const leg = (duration_s, ...controls) => ({ duration_s, controls });
// An arch whose top is at three quarters of its handles' height, and a straight way back.
const ARCH = {
  speed: 10,
  legs: [
    leg(4, shot(0, 0), shot(0, 40), shot(60, 40), shot(60, 0)),
    leg(2, shot(60, 0), shot(40, 0), shot(20, 0), shot(0, 0)),
  ],
};
// Evenly along x, at 10 blocks a second.
const straight = (z, yaw) => ({ speed: 10, legs: [leg(30, ...[0, 100, 200, 300].map((x) => shot(x, z, yaw)))] });

function fly(flight, seconds, isPaused = false) {
  return Array.from({ length: Math.round(seconds / FRAME_S) }, () => {
    flight.advance(FRAME_S, isPaused);
    return flight.shot();
  });
}

const changes = (values) => values.slice(1).map((value, i) => (value - values[i]) / FRAME_S);
const greatest = (values) => Math.max(...values.map(Math.abs));
const accelerations = (frames) => ['x', 'z', 'yaw'].flatMap((axis) => changes(changes(frames.map((at) => at[axis]))));

test('a flight follows its legs in time, and ends or goes round', () => {
  const once = new Flight(ARCH, null);
  assert.deepEqual([2, 5, 60].map((ahead) => once.shot(ahead)), [shot(30, 30), shot(30, 0), shot(0, 0)]);
  once.advance(5.5, false);
  assert.deepEqual([once.shot(), once.isOver], [shot(15, 0), false]);
  once.advance(1, false);
  assert.ok(once.isOver);

  const round = new Flight({ ...ARCH, loop: true }, null);
  round.advance(14, false);
  assert.deepEqual([round.shot(), round.isOver], [shot(30, 30), false]);
});

test('setting out, switching tours and pausing make no jolt, and the gaze turns the short way', () => {
  const rest = shot(-20, 0, 160);
  const first = new Flight(straight(0, 170), rest);
  const frames = [rest, rest, ...fly(first, 5)];
  const second = new Flight(straight(30, -170), first);
  frames.push(...fly(second, 5), ...fly(second, 1, true));
  const halted = second.shot();
  frames.push(...fly(second, 1, true));
  assert.deepEqual(second.shot(), halted);
  frames.push(...fly(second, 2));

  const gazes = frames.map((at) => ({ ...at, yaw: (at.yaw + 360) % 360 }));
  assert.ok(gazes.every(({ yaw }) => yaw > 159.9 && yaw < 190.1));
  // To lose or gain the tour's speed within a frame would take 1,000 blocks a second squared.
  assert.ok(greatest(accelerations(gazes)) < 150, String(greatest(accelerations(gazes))));
  assert.ok(Math.abs(second.shot().z - 30) < 1e-9 && second.shot().x > halted.x + 10);
});
