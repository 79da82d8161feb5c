//! Files that a document names.

use std::{
    any::{Any, TypeId},
    sync::Arc,
};

use super::{Load, Outcome, Reported};
use crate::{
    document::{Diagnostic, Diagnostics, Document, KeyPath, Problem},
    kind::{AssetFile, Shared},
};

impl Load<'_> {
    /// The file that the name `written` at `at` means. It is not yet known to exist.
    ///
    /// # Errors
    /// The name is empty or is a URL.
    pub fn file(&mut self, written: &str, at: &KeyPath) -> Outcome<AssetFile> {
        // Thousands of clips may name one file.
        if let Some((beside, file)) = self.named_files.get(written)
            && beside.file().as_os_str() == at.file().as_os_str()
        {
            return Ok(file.clone());
        }
        let file = self.session.file(at.file()).sibling(written);
        let file = file.map_err(|problem| self.error(at, problem))?;
        self.named_files.insert(written.into(), (at.clone(), file.clone()));
        Ok(file)
    }

    /// What `decode` makes of a file. Each file is decoded once for each `T`, however many
    /// clips name it, and later loads share the value while any sequence that was loaded from it
    /// lives. It must therefore depend on nothing but the files that `decode` reads.
    ///
    /// # Errors
    /// `decode` failed, now or before.
    pub fn decode<T: Any + Send + Sync>(
        &mut self,
        file: &AssetFile,
        at: &KeyPath,
        decode: impl FnOnce(&AssetFile) -> Result<T, Problem>,
    ) -> Outcome<Arc<T>> {
        let key = (self.session.identity(file.path()), TypeId::of::<T>());
        let session = &mut *self.session;
        let decoded = session.decoded.get(&key).cloned().unwrap_or_else(|| {
            let (mut decoded, reads) =
                session.cache.decode(&key, file, |file| Ok(Arc::new(decode(file)?)));
            reads.iter().for_each(|(path, _)| drop(session.identity(path)));
            if let Err(problem) = decoded.clone()
                && reads.iter().any(|(path, _)| session.is_missing_and_tolerated(path))
            {
                session.missing.insert(key.0.clone(), problem);
                decoded = session.cache.in_use(&key).map_or(decoded, Ok);
            }
            decoded.iter().for_each(|value| session.hold(value.clone()));
            session.decoded.insert(key.clone(), decoded.clone());
            decoded
        });
        let typed = |any: Shared| any.downcast().map_err(|_| "the cache is corrupt".into());
        if let Some(problem) = self.session.missing.get(&key.0).cloned() {
            let reported = self.warn_of_missing(key.0, at, problem);
            return decoded.and_then(typed).map_err(|_| reported);
        }
        decoded.and_then(typed).map_err(|problem| self.error(at, problem))
    }

    /// Decodes the file named at `at` with the [decoder](crate::kind::Registry::with_decoder) that
    /// is registered for `T`.
    ///
    /// # Errors
    /// There is no such decoder, or it failed.
    pub fn asset<T: Any + Send + Sync>(&mut self, written: &str, at: &KeyPath) -> Outcome<Arc<T>> {
        let file = self.file(written, at)?;
        self.registered(&file, at)
    }

    pub(crate) fn registered<T: Any + Send + Sync>(
        &mut self,
        file: &AssetFile,
        at: &KeyPath,
    ) -> Outcome<Arc<T>> {
        match self.session.registry.decoder::<T>() {
            Some(decode) => self.decode(file, at, |file| decode(file)),
            None => {
                let problem = Problem::new("no decoder for this sort of file is registered");
                let hint = "models need the `gltf` feature of timeline-tracks, or `Registry::with_decoder`";
                Err(self.error(at, problem.with_hint(hint)))
            }
        }
    }

    /// Parses another sequence's file. Faults that the parser read past stay in the document.
    pub(crate) fn document(&mut self, file: &AssetFile, at: &KeyPath) -> Outcome<Document> {
        if let Some(document) = self.session.documents.get(file.path()) {
            return Ok(document.clone());
        }
        if self.session.is_missing_and_tolerated(file.path())
            && let Err(problem) = file.read_document()
        {
            let identity = self.session.identity(file.path());
            return Err(self.warn_of_missing(identity, at, problem));
        }
        let parse = self.session.parse;
        let read = |file: &AssetFile| -> Result<Shared, Diagnostics> {
            let bytes = file.read_document().map_err(|problem| Diagnostic::error(at, problem))?;
            let document = parse(file.path(), &bytes);
            Ok(Arc::new(document.map_err(|faults| faults.reached_from(|_| vec![at.clone()]))?))
        };
        // By its path and not its identity, since other files are found relative to that.
        let key = (file.path().into(), TypeId::of::<Document>());
        let shared = match self.session.keeps_documents {
            true => self.session.cache.decode(&key, file, read).0,
            false => read(file),
        };
        let shared = shared.map_err(|diagnostics| {
            self.reader.report_all(diagnostics);
            Reported(())
        })?;
        let document = shared.downcast_ref::<Document>().ok_or(Reported(()))?.clone();
        if self.session.keeps_documents {
            self.session.hold(shared);
        }
        self.session.documents.insert(file.path().into(), document.clone());
        Ok(document)
    }
}
