//! Chats in SQLite. Any number of servers can share the file.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rusqlite::{Connection, OptionalExtension, params};

use crate::Result;
use crate::chat::Chat;

const MAX_ID_BYTES: usize = 128;

pub(crate) struct Store(Mutex<Connection>);

impl Store {
    pub(crate) fn open(path: &str) -> Result<Self> {
        let database = Connection::open(path)?;
        database.execute_batch(
            "CREATE TABLE IF NOT EXISTS chats (id TEXT PRIMARY KEY, counter INTEGER NOT NULL, state TEXT NOT NULL)",
        )?;
        Ok(Self(Mutex::new(database)))
    }

    pub(crate) fn database(&self) -> MutexGuard<'_, Connection> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn load(&self, id: &str) -> Result<Option<Chat>> {
        if id.len() > MAX_ID_BYTES {
            return Err(format!("the chat's id is over {MAX_ID_BYTES} bytes").into());
        }
        let select = "SELECT state FROM chats WHERE id = ?1";
        let state: Option<String> =
            self.database().query_row(select, [id], |row| row.get(0)).optional()?;
        Ok(state.map(|state| serde_json::from_str(&state)).transpose()?)
    }

    /// Compare-and-swap: it fails unless the stored counter is still `known`.
    pub(crate) fn save(&self, id: &str, chat: &Chat, known: u64) -> Result<()> {
        let upsert = "INSERT INTO chats VALUES (?1, ?2, ?3) \
            ON CONFLICT (id) DO UPDATE SET counter = ?2, state = ?3 WHERE counter = ?4";
        let values = params![id, chat.counter(), serde_json::to_string(chat)?, known];
        match self.database().execute(upsert, values)? {
            0 => {
                Err("this chat was changed somewhere else, so reload it to see what was kept"
                    .into())
            }
            _ => Ok(()),
        }
    }
}
