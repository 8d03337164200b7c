// The committed declarations narrow on `type`, and refuse what is wrong.
import type { CardAnswers, CardEnvelope, CardEvent } from "./cards";

export function labels(card: CardEnvelope): string[] {
  return card.type === "confirm" ? card.data.actions.map((action) => action.label) : [];
}

export const answer: CardAnswers["tasks"] = { selected: ["a"] };
export const event: CardEvent = { kind: "action", cardId: "1", action: "go", payload: null };

// @ts-expect-error: the data is another card's
export const mixed: CardEnvelope = { type: "link", id: "1", data: { actions: [] } };
// @ts-expect-error: an absent field is left out, never null
export const nulled: CardEnvelope = { type: "confirm", id: "1", data: { actions: [], body: null } };
// @ts-expect-error: not one of the tones
export const odd: CardEnvelope = { type: "confirm", id: "1", data: { actions: [], tone: "odd" } };
// @ts-expect-error: a link takes no answer
export type Nothing = CardAnswers["link"];
