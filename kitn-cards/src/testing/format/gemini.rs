use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::{Call, Fault, MODEL, Message, Packets, SIGNATURE, data, pieces};

pub(super) fn stream(message: &Message<'_>) -> Packets {
    let reply = message.reply;
    // As text, so that whole arguments keep their numbers and keys as they are.
    let event = |part: &str, candidate: &str, response: &str| {
        let content = format!(r#"{{"role":"model","parts":[{part}]}}"#);
        let names = format!(r#""modelVersion":"{MODEL}","responseId":"resp_{}""#, message.number);
        data(format_args!(
            r#"{{"candidates":[{{"index":0,"content":{content}{candidate}}}],{names}{response}}}"#
        ))
    };
    let thoughts = pieces(&reply.reasoning).map(|text| json!({"text": text, "thought": true}));
    let said = pieces(&reply.text).map(|text| json!({"text": text}));
    let mut parts = Vec::from_iter(thoughts.chain(said).map(|part| part.to_string()));

    // It is on the first call or, with none, on the last part.
    let mut signature = (!reply.reasoning.is_empty()).then_some(SIGNATURE);
    let mut reason = message.stop_reason(["STOP", "STOP", "MAX_TOKENS"]);
    for call in &message.calls {
        let Some(steps) = steps(call) else {
            reason = "MALFORMED_FUNCTION_CALL";
            break;
        };
        parts.extend(steps.iter().map(|step| {
            format!(r#"{{"functionCall":{step}{}}}"#, member("thoughtSignature", signature.take()))
        }));
    }

    let mut packets = Vec::from_iter(parts.iter().map(|part| event(part, "", "")));
    match &reply.fault {
        Some(Fault::Dropped) => {}
        Some(Fault::Error(text)) => {
            let error = json!({"code": 500, "message": text, "status": "INTERNAL"});
            packets.push(data(json!({"error": error})));
        }
        Some(Fault::CutOff) | None => {
            let usage = json!({
                "promptTokenCount": reply.usage.input, "candidatesTokenCount": reply.usage.output,
                "totalTokenCount": message.total_tokens(),
            });
            packets.push(event(
                &format!(r#"{{"text":""{}}}"#, member("thoughtSignature", signature)),
                &member("finishReason", Some(reason)),
                &member("usageMetadata", Some(usage)),
            ));
        }
    }
    packets
}

/// One more member of an object, if there is a value.
fn member(key: &str, value: Option<impl Into<Value>>) -> String {
    value.map(|value| format!(r#","{key}":{}"#, value.into())).unwrap_or_default()
}

/// Each `functionCall` of a call, or `None` if Gemini could not send it.
fn steps(call: &Call<'_>) -> Option<Vec<String>> {
    let arguments = Some(call.arguments.trim_ascii()).filter(|it| !it.is_empty()).unwrap_or("{}");
    let is_object =
        arguments.starts_with('{') && serde_json::from_str::<&RawValue>(arguments).is_ok();
    let partial = partial_args(arguments).filter(|_| is_object);
    if partial.is_none() && !call.is_cut {
        let (id, name) = (json!(call.id), json!(call.name));
        // In JSON a line break is only ever a blank, and here it would end the event.
        let args = arguments.replace(['\r', '\n'], " ");
        return is_object.then(|| vec![format!(r#"{{"id":{id},"name":{name},"args":{args}}}"#)]);
    }
    let mut partial = partial.unwrap_or_default();
    partial.truncate(if call.is_cut { partial.len() / 2 } else { partial.len() });
    let mut steps = vec![json!({"id": call.id, "name": call.name, "willContinue": true})];
    steps.extend(partial.iter().map(|arg| json!({"partialArgs": [arg], "willContinue": true})));
    steps.extend((!call.is_cut).then(|| json!({})));
    Some(steps.iter().map(Value::to_string).collect())
}

/// The arguments as scalars with their paths, unless that would lose something, such as an empty
/// list, a repeated key or a number's digits.
fn partial_args(arguments: &str) -> Option<Vec<Value>> {
    let value: Value = serde_json::from_str(arguments).ok()?;
    let unspaced = |text: &str| String::from_iter(text.split_ascii_whitespace());
    let mut args = Vec::new();
    add_scalars(&value, "$", &mut args)?;
    (unspaced(&value.to_string()) == unspaced(arguments)).then_some(args)
}

fn add_scalars(value: &Value, path: &str, args: &mut Vec<Value>) -> Option<()> {
    let before = args.len();
    match value {
        Value::Null => args.push(json!({"jsonPath": path, "nullValue": "NULL_VALUE"})),
        Value::Bool(_) => args.push(json!({"jsonPath": path, "boolValue": value})),
        Value::Number(_) => args.push(json!({"jsonPath": path, "numberValue": value})),
        Value::String(text) => {
            let more = |text| json!({"jsonPath": path, "stringValue": text, "willContinue": true});
            args.extend(pieces(text).map(more));
            args.push(json!({"jsonPath": path, "stringValue": ""}));
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                add_scalars(item, &format!("{path}[{index}]"), args)?;
            }
        }
        Value::Object(members) => {
            for (key, member) in members {
                let is_name = key.starts_with(char::is_alphabetic)
                    && key.chars().all(|it| it.is_alphanumeric() || it == '_');
                let step = if is_name { format!(".{key}") } else { format!("[{}]", json!(key)) };
                add_scalars(member, &format!("{path}{step}"), args)?;
            }
        }
    }
    (args.len() > before).then_some(())
}
