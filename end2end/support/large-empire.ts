// Grows a large empire by real play, over plain form posts.

import { expect, request, type APIRequestContext } from "@playwright/test";

import type { Site } from "./site";

export const LONG_GAME = "/c/long-game";
export const HOMEWORLD = "Axis";
const TURN = `${LONG_GAME}/turn`;
const PASSWORD = "a few words in a row";
/** The galaxy holds 10 planets for each, so idle rivals keep it open. */
const EMPIRES = 12;
/** It takes about 25 with live dice. */
const MOST_DAYS = 80;
const FOOD_TO_GROW = 3;
const BUILDING_PLAN = [
  ...Array.from({ length: 3 }, () => ["observatory", "observatory", "colony center"]).flat(),
  "observatory",
  "laboratory",
];

const YIELDS: Record<string, string> = { fertile: "food", jungle: "food", ash: "minerals", ice: "energy" };

type Fields = Record<string, string>;

interface Empire {
  planets: { name: string; kind: string; population: number; buildings: unknown[] }[];
  uncolonized: { name: string; type: string }[];
}

const unescaped = (html: string) => html.replaceAll("&quot;", '"').replaceAll("&#x27;", "'").replaceAll("&amp;", "&");

/** A browser without scripts, which holds the last page that it was sent. */
class FormClient {
  html = "";

  constructor(private readonly http: APIRequestContext) {}

  async get(path: string): Promise<void> {
    const response = await this.http.get(path);
    await expect(response).toBeOK();
    this.html = await response.text();
  }

  async post(path: string, fields: Fields): Promise<void> {
    const response = await this.http.post(path, { form: { csrf: this.hidden("csrf"), ...fields } });
    this.html = await response.text();
    const complaint = /role="alert".{0,800}/s.exec(this.html)?.[0] ?? "";
    expect(response.status(), `${path} ${JSON.stringify(fields)} ${response.ok() ? "" : complaint}`).toBe(200);
  }

  async order(fields: Fields): Promise<void> {
    await this.post(TURN, { revision: this.hidden("revision"), ...fields });
  }

  find(pattern: RegExp): string {
    const found = pattern.exec(this.html.replaceAll("<!>", ""))?.[1];
    if (found === undefined) throw new Error(`The page holds nothing like ${String(pattern)}.`);
    return found;
  }

  stock(resource: string): number {
    return Number(this.find(new RegExp(`<dt>${resource}</dt><dd>(\\d+)`)));
  }

  /** The empire, as the page's own engine is given it. */
  get empire(): Empire {
    const props = JSON.parse(unescaped(this.find(/data-props="([^"]*)"/))) as { given: { view: { me: Empire } } };
    return props.given.view.me;
  }

  private hidden(name: string): string {
    return this.find(new RegExp(`name="${name}" value="([^"]*)"`));
  }
}

async function foundCampaign(site: Site, player: FormClient): Promise<void> {
  const opened: APIRequestContext[] = [];
  const newClient = async () => {
    const http = await request.newContext({ baseURL: site.origin });
    opened.push(http);
    return new FormClient(http);
  };
  const host = await newClient();
  await host.get(site.setupLink);
  await host.post(site.setupLink, { name: "owner", password: PASSWORD });
  const calendar = { zone: "UTC", day_end: "04:00", start_date: site.now.toISOString().slice(0, 10) };
  await host.post("/campaigns/new", { title: "Long Game", visibility: "public", ...calendar });
  await host.post(`${LONG_GAME}/settings/rules`, { victory_week: "520" });
  for (let number = 1; number <= EMPIRES; number++) {
    await host.post(`${LONG_GAME}/settings/people`, { do: "invite", role: "player" });
    const invitation = host.find(/(\/invite\/\w+)/);
    const guest = number === 1 ? player : await newClient();
    await guest.get(invitation);
    await guest.post(invitation, { name: `player${number}`, password: PASSWORD });
    const homeworld = number === 1 ? HOMEWORLD : `Home ${number}`;
    await guest.post(`${LONG_GAME}/join`, { name: `Empire ${number}`, homeworld, army: "Guard", fleet: "Squadron" });
  }
  await host.post(`${LONG_GAME}/settings`, { do: "start" });
  for (const http of opened) await http.dispose();
}

class Colonist {
  readonly population = new Map([[HOMEWORLD, 10]]);
  private readonly built = ["barracks", "starbase", "capital", "observatory", "colony center"];
  private readonly plan = [...BUILDING_PLAN];
  private farms: string[] = [];
  private roomAtHome = 5;
  private planetsInReserve = 0;

  constructor(
    private readonly client: FormClient,
    private readonly goal: number,
  ) {}

  /** With something left for every part of a routine turn. */
  get isDone(): boolean {
    return this.population.size === this.goal && this.plan.length === 0 && this.planetsInReserve > 0;
  }

  async play(day: number): Promise<void> {
    const economy = this.collectOrBuild(day % 2 === 1);
    const explorations = this.built.filter((kind) => kind === "observatory").map(() => "explore");
    await this.client.order({ do: "commit", orders: [...economy, ...explorations].join("\n") });
    await this.client.order({ do: "end", orders: [...this.colonize(), ...this.grow()].join("\n") });
  }

  private collectOrBuild(mayBuildAtHome: boolean): string[] {
    this.farms = [];
    return this.client.empire.planets.flatMap(({ name: planet, kind, population, buildings }) => {
      const [spare, resource] = [population - buildings.length, YIELDS[kind]];
      const harvest = spare > 0 && resource ? [`collect ${spare} ${resource} from ${planet}`] : [];
      if (spare > 0 && resource === "food") this.farms.push(planet);
      if (spare > 0 && this.plan[0] && (planet === HOMEWORLD ? mayBuildAtHome : resource !== "food")) {
        const build = `build ${this.plan[0]} on ${planet}`;
        this.built.push(...this.plan.splice(0, 1));
        if (planet === HOMEWORLD) this.roomAtHome--;
        return [build];
      }
      return harvest;
    });
  }

  private colonize(): string[] {
    const isFarm = ({ type }: { type: string }) => Number(YIELDS[type] === "food");
    const found = this.client.empire.uncolonized.sort((one, other) => isFarm(other) - isFarm(one));
    const centers = this.built.filter((kind) => kind === "colony center").length;
    const chosen = found.slice(0, Math.min(centers, this.goal - this.population.size));
    this.planetsInReserve = found.length - chosen.length;
    let energy = this.client.stock("Energy");
    return chosen.flatMap(({ name: planet }) => {
      const order = `colonize ${planet}`;
      this.population.set(planet, 0);
      if (energy === 0 || this.roomAtHome <= 5) return [order];
      energy--;
      this.addPeople(HOMEWORLD, -1);
      this.addPeople(planet, 1);
      return [order, `migrate 1 from ${HOMEWORLD} to ${planet}`];
    });
  }

  /** Farms first, then the emptiest planets. */
  private grow(): string[] {
    const emptiest = [...this.population].sort(([, one], [, other]) => one - other).map(([planet]) => planet);
    const affordable = Math.floor(this.client.stock("Food") / FOOD_TO_GROW);
    const planets = [...new Set([...this.farms, ...emptiest])].slice(0, affordable);
    for (const planet of planets) this.addPeople(planet, 1);
    return planets.map((planet) => `grow ${planet}`);
  }

  private addPeople(planet: string, people: number): void {
    this.population.set(planet, (this.population.get(planet) ?? 0) + people);
    if (planet === HOMEWORLD) this.roomAtHome += people;
  }
}

/** Leaves `http` signed in as the empire's player, on a day not yet played. Returns the planets' names. */
export async function growEmpire(site: Site, http: APIRequestContext, planets: number): Promise<string[]> {
  const client = new FormClient(http);
  await foundCampaign(site, client);
  await client.get(TURN);
  const colonist = new Colonist(client, planets);
  for (let day = 0; !colonist.isDone; day++) {
    expect(day, "days of play").toBeLessThan(MOST_DAYS);
    await colonist.play(day);
    site.advanceDays(1);
    await expect(async () => {
      await client.get(TURN);
      client.find(/(You have not started today’s turn)/);
    }).toPass({ intervals: [50], timeout: 20_000 });
  }
  return [...colonist.population.keys()];
}
