//! Every shape is drawn whole, as a card and as a draft, and can be entered as an answer.

use kitn_cards::view::View;
use kitn_cards::view::html::Html;
use kitn_cards::{Card, CardEnvelope, PartialCard};
use kitn_cards_tests::forms::{ask, entries, instances, post, submission};
use kitn_cards_tests::{for_each_builtin, for_each_shape};
use serde_json::{Value, json};

const MARKUP: &[&str] = &["<x-a>\"'&", "<x-b onclick=1>", "</p><x-c>"];

mod drawn {
    use super::*;

    for_each_shape!(keeps_text_as_text);
    for_each_builtin!(keeps_text_as_text);

    fn keeps_text_as_text<C: Card>() {
        let mut count = 0;
        for instance in instances::<C>(MARKUP).take(12) {
            let card =
                CardEnvelope::new(MARKUP[0], C::validate(&instance).unwrap()).with_title(MARKUP[1]);
            let mut views = vec![View::of(&card)];
            let mut draft = PartialCard::new::<C>(C::TOOL_NAME, "id").unwrap();
            for piece in Vec::from_iter(instance.to_string().chars()).chunks(23) {
                draft.push(&String::from_iter(piece));
                views.push(View::of_draft::<C>(C::TYPE, "id", draft.snapshot().draft));
            }
            for view in &mut views {
                view.loads_remote = true;
                let html = Html::new("/").sandbox("/sandbox").card(view);
                assert!(!html.contains("<x-") && !html.contains("\"'"), "{html}");
            }
            count += 1;
        }
        assert!(count > 0);
    }
}

mod shown {
    use super::*;

    for_each_shape!(shows_every_string_and_number);

    fn shows_every_string_and_number<C: Card>() {
        fn leaves(value: &Value) -> Vec<String> {
            match value {
                Value::Array(items) => items.iter().flat_map(leaves).collect(),
                Value::Object(members) => members.values().flat_map(leaves).collect(),
                Value::String(text) if text.starts_with("Word") => vec![text.clone()],
                Value::Number(number) if !number.is_f64() => vec![number.to_string()],
                _ => Vec::new(),
            }
        }

        for instance in instances::<C>(&["Word one", "Word two", "Word three"]).take(12) {
            let card = CardEnvelope::new("id", C::validate(&instance).unwrap());
            let (text, leaves) = (View::of(&card).to_string(), leaves(&json!(card)["data"]));
            for leaf in &leaves {
                let count = leaves.iter().filter(|other| *other == leaf).count();
                assert!(
                    text.matches(leaf).count() >= count,
                    "{leaf} of {instance} is not in:\n{text}"
                );
            }
        }
    }
}

mod entered {
    use super::*;

    for_each_shape!(is_read_back_the_same);

    /// Whether each value is one that a user enters. A blank box or list means no value, and a form
    /// has no other way to say `null` or an empty string.
    fn is_enterable(value: &Value) -> bool {
        match value {
            Value::Array(items) => !items.is_empty() && items.iter().all(is_enterable),
            Value::Object(members) => !members.is_empty() && members.values().all(is_enterable),
            _ => !value.is_null() && *value != "",
        }
    }

    fn filled(value: Value) -> Value {
        match value {
            Value::Array(items) => items.into_iter().map(filled).filter(is_enterable).collect(),
            Value::Object(members) => {
                let members = members.into_iter().map(|(key, value)| (key, filled(value)));
                members.filter(|(_, value)| is_enterable(value)).collect()
            }
            other => other,
        }
    }

    /// A set is written in any order, and boxes to tick give each string once, in their own order.
    fn sorted(value: Value) -> Value {
        match value {
            Value::Array(items) => {
                let mut items = Vec::from_iter(items.into_iter().map(sorted));
                items.sort_by_key(Value::to_string);
                items.dedup_by(|a, b| a.is_string() && a == b);
                items.into()
            }
            Value::Object(mut members) => {
                members.sort_keys();
                members.into_iter().map(|(key, value)| (key, sorted(value))).collect()
            }
            other => other,
        }
    }

    fn is_read_back_the_same<C: Card>() {
        let (card, mut accepted) = (ask::<C>(), 0);
        let written = |answer: C| json!(CardEnvelope::new("", answer))["data"].take();
        for instance in instances::<C>(&["one", "two\nlines", " é日 ", "z"]).take(40) {
            let mut view = View::of(&card);
            let expected = written(C::validate(&instance).unwrap());
            let entries = entries(view.clone(), &submission(&view, expected.clone()));
            let answer = view.read(&post(&view, "0", &entries)).map(|event| card.answer(&event));
            let Some(Ok(answer)) = answer else {
                assert!(
                    !is_enterable(&expected),
                    "{expected} is refused: {:?} {:?}",
                    answer.map(|it| it.err()),
                    view.problem_lines()
                );
                continue;
            };
            let comparable = |value| sorted(filled(value)).to_string().replace("+00:00", "Z");
            assert_eq!(comparable(written(answer)), comparable(expected), "{entries:?}");
            accepted += 1;
        }
        assert!(accepted > 0);
    }
}
