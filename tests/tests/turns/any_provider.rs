//! A provider that is chosen at run time does what its type does.

use kitn_cards::builtin::Link;
use kitn_cards::provider::{Anthropic, Bedrock, Gemini, OpenAi, OpenAiCompatible, OpenAiResponses};
use kitn_cards::turn::{AnyProvider, TurnProvider};
use kitn_cards::{Registry, tools};
use serde_json::{Value, json};

use crate::fixtures::*;

#[test]
fn each_name_gives_its_providers_tools_and_reader() {
    fn check<P: TurnProvider>(name: &str, mut events: Vec<Value>) {
        let provider: AnyProvider = name.parse().unwrap();
        assert_eq!((provider, json!(provider)), (AnyProvider::of::<P>(), json!(name)));
        assert_eq!(provider.tools::<Link>().json(), tools::<Link, P>().json());
        let listed = provider.tools_in(Registry::new().add::<Link>()).unwrap();
        assert_eq!(listed.json(), tools::<Link, P>().json());

        let mut reader = provider.reader();
        for event in &mut events {
            event.sort_all_objects();
            reader.push_event(&format!("{event:#}"), |_| ());
        }
        let turn = reader.finish().unwrap();
        assert_eq!((turn.text(), turn.calls()[0].name()), ("Hi", "f"));
        assert!(turn.calls()[0].card_in(&Registry::builtin()).is_none());
    }
    check::<OpenAi>("openai", openai(ARGUMENTS, "stop"));
    check::<OpenAiCompatible>("openai-compatible", openai(ARGUMENTS, "stop"));
    check::<OpenAiResponses>("openai-responses", responses(ARGUMENTS, "completed"));
    check::<Anthropic>("anthropic", anthropic(ARGUMENTS, "tool_use"));
    check::<Gemini>("gemini", gemini("STOP"));
    check::<Bedrock>("bedrock", bedrock(ARGUMENTS, "tool_use"));
}

#[test]
fn an_unknown_name_lists_the_known_ones() {
    assert_eq!(
        "claude".parse::<AnyProvider>().unwrap_err().to_string(),
        r#""claude" is not one of the providers openai, openai-responses, anthropic, gemini, bedrock, openai-compatible"#
    );
}
