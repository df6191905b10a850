import { deflateSync } from 'node:zlib';
import type { Page } from '@playwright/test';
import type { Client } from '../../../api/test/support/client';
import { card, tray } from '../fixtures';
import { timeClick, timeEvent } from './stopwatch';

const MOVES = 'aside[aria-busy=false] [aria-label=Moves]';
const ANSWER = 'main [aria-busy=false]';
const MOST_FRAMES = 60;

/** One cluster, and the time that each thing takes which its administrator does. */
export class Visit {
  private readonly path: string;
  private nodes: string[] = [];
  /** Running resources that are in no rule, each with its node and another. */
  private free: { id: string; node: string; other: string }[] = [];

  constructor(
    private readonly page: Page,
    private readonly api: Client,
    private readonly manager: 'proxmox' | 'pacemaker',
    private readonly name: string,
  ) {
    this.path = `/clusters/${name}`;
  }

  async import(files: Record<string, string>) {
    const { page } = this;
    await this.remove();
    await page.goto('/?add=import');
    const dialog = page.getByRole('dialog');
    await dialog.getByLabel('Name').fill(this.name);
    const chosen = Object.entries(files).map(([name, text]) => ({
      name,
      mimeType: 'text/plain',
      buffer: Buffer.from(text),
    }));
    await dialog.locator('input[type=file]').setInputFiles(chosen);
    return timeClick(
      dialog.getByRole('button', { name: 'Import', exact: true }),
      '[data-resource], [aria-label=Findings]',
    );
  }

  /** Also waits for the board's verdict, which would otherwise be worked out during what follows. */
  async learn() {
    await this.page.goto('about:blank');
    await this.api.get(`${this.path}/resilience/verdict`);
    const { cluster, placement } = (await this.api.get(`${this.path}/state`)).body;
    const bound = new Set(cluster.rules.flatMap((rule) => rule.resources ?? [rule.resource, rule.with]));
    this.nodes = cluster.nodes.map(({ name }) => name);
    this.free = Object.keys(placement)
      .filter((id) => !bound.has(id) && placement[id].state === 'running')
      .map((id) => {
        const [node] = placement[id].nodes;
        return { id, node, other: this.nodes.find((name) => name !== node)! };
      });
  }

  async remove() {
    await this.page.goto('about:blank');
    await this.api.delete(this.path);
  }

  async openBoard() {
    await this.page.goto(this.path);
    return this.page.evaluate<number>('boardPainted');
  }

  /** The 95th percentile of the gaps between frames, while the board scrolls by 40 pixels in each. */
  async scroll() {
    const gaps = await this.page.getByTestId('cards').evaluate(async (cards, most) => {
      const times = [];
      while (times.length < most) {
        cards.scrollBy(0, 40);
        times.push(await new Promise(requestAnimationFrame));
      }
      cards.scrollTo(0, 0);
      return times.slice(1).map((time, index) => time - times[index]);
    }, MOST_FRAMES);
    return gaps.sort((a, b) => a - b)[Math.floor(gaps.length * 0.95)];
  }

  async failNode(run: number) {
    const node = card(this.page, this.nodes[run % this.nodes.length]);
    const time = await timeClick(node.getByRole('button', { name: 'fails?' }), MOVES);
    await this.discard();
    return time;
  }

  async editRule(run: number) {
    const { page } = this;
    const { id, other } = this.resource(run);
    await this.setParams(`edit=rule:&members=${id}`);
    const time = await (this.manager === 'proxmox' ? this.preferNode(other) : this.scoreNode(other));
    await page.getByRole('button', { name: 'Close the editor' }).click();
    await page.getByRole('button', { name: 'Discard it' }).click();
    return time;
  }

  /** Each run loads the page afresh, so that the browser has no answer at hand. */
  async openTab(label: string, selector = ANSWER) {
    await this.page.goto(`${this.path}/settings`);
    return timeClick(this.tab(label), selector);
  }

  async checkMotion(run: number) {
    const button = this.page.getByRole('button', { name: /^Move / }).nth(run);
    const time = await timeClick(button, '[role=dialog] [type=radio]');
    await this.page.keyboard.press('Escape');
    return time;
  }

  async export() {
    await this.tab('Settings').click();
    const button = this.page.getByRole('button', { name: 'Export…' });
    const time = await timeClick(button, '[aria-label^=Download]:enabled');
    await this.page.keyboard.press('Escape');
    return time;
  }

  /** A resource is tied to its node, which then fails. Only an edit of that rule rescues it. */
  async rescue(run: number) {
    const { id, node } = this.resource(run);
    const tie =
      this.manager === 'proxmox'
        ? { type: 'location', resources: [id], nodes: { [node]: 0 }, strict: true }
        : { type: 'scored-location', resource: id, clauses: [banOutside(node)] };
    await this.openDraft([
      { op: 'put-rule', rule: { id: 'tie', ...tie } },
      { op: 'set-node-state', node, state: 'offline' },
    ]);
    const rescued = 'aside[aria-busy=false] [aria-label="Take out step 2"], [role=dialog] [data-tone]';
    return timeClick(tray(this.page).getByRole('button', { name: 'Rescue' }), rescued);
  }

  async write(run: number) {
    const { id, other } = this.resource(run);
    await this.openDraft([{ op: 'move-resource', resource: id, node: other }]);
    await tray(this.page).getByRole('button', { name: 'Review and apply' }).click();
    const apply = this.page.getByRole('dialog').getByRole('button', { name: 'Apply', exact: true });
    return timeClick(apply, '.mantine-Notification-root');
  }

  private async preferNode(node: string) {
    await this.page.getByRole('combobox', { name: 'Add a node' }).fill(node);
    return timeClick(this.page.getByRole('option', { name: node }), MOVES);
  }

  private async scoreNode(node: string) {
    const { page } = this;
    const score = page.getByRole('combobox', { name: 'Score' });
    await score.fill('0');
    await page.getByRole('combobox', { name: 'Node', exact: true }).selectOption(node);
    await page.locator('aside[aria-busy=false]').getByText('Nothing moves.').waitFor();
    return timeEvent(page, 'input', () => score.fill('5000'), MOVES);
  }

  private resource(run: number) {
    return this.free[run % this.free.length];
  }

  private tab(name: string) {
    return this.page.getByRole('navigation', { name: 'Pages' }).getByRole('link', { name });
  }

  private setParams(query: string) {
    return this.page.evaluate((search) => history.pushState({}, '', search), `?${query}`);
  }

  private discard() {
    return tray(this.page).getByRole('button', { name: 'Discard' }).click();
  }

  private async openDraft(changes: object[]) {
    await this.page.evaluate((key) => sessionStorage.removeItem(key), `berth.draft.${this.name}`);
    await this.page.goto('about:blank');
    const link = deflateSync(JSON.stringify([{ changes }])).toString('base64url');
    await this.page.goto(`${this.path}/resources#draft=${link}`);
  }
}

function banOutside(node: string) {
  const elsewhere = { test: 'attribute', attribute: '#uname', operation: 'ne', value: node };
  return { score: -1_000_000, when: { test: 'all', of: [elsewhere] } };
}
