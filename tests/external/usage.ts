// The committed declarations narrow on `type`, and refuse what is wrong.
import type {
  CardAnswers, CardChanges, CardEnvelope, CardEvent, CardSnapshot, CardState, ConversationInput, ConversationUpdate,
} from "./cards";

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

export function firstLabel(card: CardSnapshot): string | undefined {
  return card.type === "confirm" ? card.draft.actions?.[0]?.label : undefined;
}

export function line(update: ConversationUpdate): string {
  switch (update.update) {
    case "text":
    case "reasoning":
      return update.text;
    case "draft":
      return update.changes.map((change) => (change.op === "append" ? change.text : change.path)).join("");
    case "draft-withdrawn":
      return update.id;
    case "card":
    case "answer-recorded":
      return update.card.id;
    case "answer-refused":
      return update.card?.id ?? update.message;
    case "usage":
      return String(update.usage.output);
  }
}

export function problems(state: CardState): string[] {
  return state.status === "ready" && state.open ? state.problems : [];
}

export const inputs: ConversationInput[] = [{ message: "Hi" }, { event }, { once: { key: "1", input: { event } } }];
// A draft may stop in the middle of a word, and lack what the card requires.
export const early: CardSnapshot = { partial: true, type: "confirm", id: "1", draft: { tone: "warn", actions: [{}] } };

// @ts-expect-error: a draft is not a card
export const unchecked: CardEnvelope = early;
// @ts-expect-error: the draft is another card's
export const crossed: CardSnapshot = { partial: true, type: "link", id: "1", draft: { actions: [] } };
// @ts-expect-error: a draft only grows
export const shrunk: CardChanges = { partial: true, type: "link", id: "1", changes: [{ op: "remove", path: "/url" }] };
// @ts-expect-error: an event names its card
export const nameless: ConversationInput = { event: { kind: "dismiss" } };
