//! What a model might send for each card. Each function takes a count that sets the size.

use serde_json::{Map, Value, json};

/// Names and labels. One in eight is not ASCII.
fn label(index: usize) -> &'static str {
    [
        "Update the billing address",
        "Run database migrations",
        "Notify the on-call team",
        "Réserver la salle à Zürich",
        "Archive old invoices",
        "Rotate API keys",
        "Review open pull requests",
        "Publish release notes",
    ][index % 8]
}

/// Prose. One in five has escapes, and one in five is not ASCII.
fn sentence(index: usize) -> &'static str {
    [
        "This takes about five minutes and can be undone from the settings page.",
        "Applies to the \"production\" workspace only.\nStaging is left as it is.",
        "Everyone with access to the project will get an email about the change.",
        "Costs €12 a month — billed yearly, with support in 日本語 and English.",
        "Recommended for most teams, since it needs no extra setup.",
    ][index % 5]
}

/// Leaves out the members that are `null`, as a model leaves out optional fields.
fn sparse(mut object: Value) -> Value {
    object.as_object_mut().unwrap().retain(|_, value| !value.is_null());
    object
}

fn list(count: usize, item: impl Fn(usize) -> Value) -> Value {
    (0..count).map(item).map(sparse).collect()
}

fn map(count: usize, entry: impl Fn(usize) -> (String, Value)) -> Map<String, Value> {
    (0..count).map(entry).collect()
}

/// An ordinary URL, or else a `data:` URL with this many characters of base64.
fn image(base64: usize) -> String {
    const ALPHABET: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    if base64 == 0 {
        return "https://cdn.example.com/images/2030/cover-1200x630.png".to_owned();
    }
    let mut random = fastrand::Rng::with_seed(1);
    let data: String = (0..base64).map(|_| ALPHABET[random.usize(..64)] as char).collect();
    format!("data:image/png;base64,{data}")
}

pub(crate) fn confirm(records: usize) -> Value {
    let affected = list(
        records,
        |i| json!({"id": 48_200 + i, "name": label(i), "archived": (i % 3 == 0).then_some(true)}),
    );
    json!({
        "heading": "Delete these records?",
        "body": (0..=records / 2).map(sentence).collect::<Vec<_>>().join(" "),
        "tone": "danger",
        "actions": [
            {"id": "delete", "label": "Delete", "style": "destructive", "payload": {"records": affected}},
            {"id": "cancel", "label": "Keep them", "default": true},
        ],
    })
}

pub(crate) fn choice(options: usize) -> Value {
    let options = list(options, |i| {
        json!({
            "id": format!("plan-{i}"),
            "label": label(i),
            "description": (i % 4 != 3).then(|| sentence(i)),
            "media": (i % 3 == 0).then(|| json!({"image": image(0), "imageAlt": label(i + 1)})),
            "meta": (i % 2 == 0).then(|| format!("${}/mo", 9 + i)),
            "recommended": (i == 1).then_some(true),
        })
    });
    json!({"prompt": "Which would you like to do first?", "options": options, "allowOther": true})
}

pub(crate) fn tasks(tasks: usize) -> Value {
    let tasks = list(tasks, |i| {
        json!({
            "id": format!("task-{i}"),
            "label": label(i),
            "description": (i % 3 != 2).then(|| sentence(i)),
            "checked": (i % 2 == 0).then_some(i % 4 == 0),
            "disabled": (i % 7 == 4).then_some(true),
        })
    });
    json!({"heading": "Release checklist", "tasks": tasks, "selectAll": true, "confirmLabel": "Run", "min": 1})
}

pub(crate) fn form(fields: usize) -> Value {
    const PATTERNS: [&str; 3] =
        [r"^\d{5}(-\d{4})?$", "^[A-Z]{2}[0-9]{6}$", r"^\+?[0-9 ()-]{7,20}$"];
    let properties = map(fields, |i| {
        let title = label(i);
        let field = match i % 8 {
            0 => json!({"type": "string", "title": title, "minLength": 1, "maxLength": 80}),
            1 => {
                json!({"type": "string", "title": title, "description": sentence(i), "format": "email"})
            }
            2 => {
                json!({"type": "string", "title": title, "default": "team", "enum": ["free", "team", "enterprise"]})
            }
            3 => json!({"type": "integer", "title": title, "minimum": 1, "maximum": 500}),
            4 => json!({"type": "string", "title": title, "pattern": PATTERNS[i / 8 % 3]}),
            5 => {
                json!({"type": "boolean", "title": title, "default": false, "x-kai-widget": "switch"})
            }
            6 => {
                json!({"type": "array", "title": title, "items": {"type": "string", "enum": ["email", "sms"]}})
            }
            _ => {
                json!({"type": "string", "title": title, "description": sentence(i), "x-kai-widget": "textarea"})
            }
        };
        (format!("field_{i}"), field)
    });
    let required: Vec<_> = properties.keys().step_by(3).collect();
    json!({"type": "object", "title": "Set up your team", "properties": properties, "required": required, "x-kai-submitLabel": "Create"})
}

pub(crate) fn link(base64: usize) -> Value {
    json!({
        "url": "https://blog.example.com/2030/01/how-we-cut-build-times?utm_source=chat",
        "title": "How we cut our build times in half",
        "description": sentence(3),
        "image": image(base64),
        "imageAlt": "A chart of build times",
        "siteName": "Example Engineering",
    })
}

pub(crate) fn embed(base64: usize) -> Value {
    json!({
        "provider": "youtube",
        "id": "aB3dE5gH7_k",
        "title": "Getting started in ten minutes",
        "poster": image(base64),
        "start": 42,
        "aspectRatio": "16:9",
    })
}

pub(crate) fn artifact(files: usize) -> Value {
    const CODE: &str = r#"import { useState } from "react";

export function Counter({ label }: { label: string }) {
  const [count, setCount] = useState(0);
  return (
    <button className="counter" onClick={() => setCount(count + 1)}>
      {label}: {count}
    </button>
  );
}
"#;
    let files = list(files, |i| {
        let check = if i % 4 == 1 { "// Checked ✓\n" } else { "" };
        json!({
            "path": format!("src/components/Counter{i}.tsx"),
            "code": check.to_owned() + &CODE.repeat(1 + i / 2 % 12),
            "language": "tsx",
            "additions": (i % 2 == 0).then_some(10 + i),
            "status": (i % 2 == 0).then_some("added"),
        })
    });
    json!({"src": "https://preview.example.com/apps/counter/", "files": files, "tab": "code", "activeFile": "src/components/Counter0.tsx", "height": 480})
}

/// Every block has its tag last.
pub(crate) fn report(blocks: usize) -> Value {
    let blocks = list(blocks, |i| match i % 4 {
        0 => json!({"text": label(i / 4), "level": 2, "kind": "heading"}),
        1 => json!({"text": sentence(i), "kind": "paragraph"}),
        2 => {
            json!({"label": label(i / 4 + 1), "value": 12.5 + i as f64, "unit": (i % 8 == 2).then_some("ms"), "kind": "metric"})
        }
        _ => {
            json!({"items": [label(i), label(i + 1), label(i + 2)], "ordered": (i % 8 == 3).then_some(true), "kind": "list"})
        }
    });
    json!({"title": "Weekly operations report", "blocks": blocks})
}

pub(crate) fn inventory(products: usize) -> Value {
    let stock = |i: usize| {
        let price = (499 + i * 35) as f64 / 100.0;
        let stock = json!({"count": i * 37 % 900, "price": price, "note": (i % 4 == 3).then(|| label(i / 4))});
        (format!("SKU-{:05}", (i + 1) * 7919 % 100_000), sparse(stock))
    };
    let warehouses =
        map(2 + products / 4, |i| (format!("warehouse-{i}"), map(products, stock).into()));
    json!({"labels": {"region": "eu-west", "currency": "EUR", "owner": "Zoë Müller"}, "warehouses": warehouses})
}

pub(crate) fn contacts(contacts: usize) -> Value {
    let contacts = list(contacts, |i| {
        let name = ["Ada Byron", "José Núñez", "Grace Murray", "Alan Mathison"][i % 4];
        json!({
            "id": format!("3f2b8c1e-9d4a-4e7b-a6c5-{:012x}", (i + 1) * 0x9e37_79b9),
            "name": name,
            "handle": format!("user_{i}"),
            "email": format!("first.last{i}@mail.example.com"),
            "phone": (i % 3 != 2).then(|| format!("+44 20 7946 {i:04}")),
            "website": (i % 2 == 0).then(|| format!("https://example.com/people/{i}")),
            "updated": format!("2030-{:02}-{:02}T09:30:00Z", 1 + i % 12, 1 + i % 28),
        })
    });
    json!({"contacts": contacts})
}
