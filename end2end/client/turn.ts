// A player's own program. It compiles only against "./galaxy.js", which support/client.ts generates from a running site.

import createClient from "openapi-fetch";

import type { paths } from "./galaxy.js";

function answered<T>({ data, error }: { data?: T; error?: unknown }): T {
  if (data === undefined) throw new Error(JSON.stringify(error));
  return data;
}

export async function playTurn(baseUrl: string, token: string, orders: string, illegal: string) {
  const api = createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${token}` } });
  const path = { slug: "galaxy-ii" };

  const view = async () => {
    const { empire, has_turn_to_take, revision } = answered(await api.GET("/api/v1/campaigns/{slug}/view", { params: { path } }));
    return { empire, hasTurn: has_turn_to_take, revision };
  };
  const check = async (orders: string) => {
    const { is_legal, lines } = answered(await api.POST("/api/v1/campaigns/{slug}/orders/check", { params: { path }, body: { orders } }));
    return { isLegal: is_legal, verdicts: lines.map((line) => line.rule ?? line.verdict) };
  };
  const commit = async (revision: number, key: string) => {
    const params = { path, header: { "Idempotency-Key": key } };
    const { data, error, response } = await api.POST("/api/v1/campaigns/{slug}/orders", { params, body: { orders, revision } });
    return {
      committed: data?.committed,
      notices: data?.notices.map((notice) => notice.text),
      revision: data?.revision,
      problem: error?.status,
      isReplay: response.headers.has("idempotent-replayed"),
    };
  };

  const before = await view();
  return {
    before,
    illegal: await check(illegal),
    legal: await check(orders),
    first: await commit(before.revision, "saturday"),
    repeat: await commit(before.revision, "saturday"),
    underAnotherKey: await commit(before.revision, "another"),
    after: await view(),
  };
}
