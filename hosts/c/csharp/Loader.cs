using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using static TimelineEngine.Native;
using static TimelineEngine.TimelineException;

namespace TimelineEngine
{
    /// <summary>An error or a warning in a file. A fault of the whole file is at line 0.</summary>
    public struct Diagnostic
    {
        public string File, Path, Message, Hint;
        public int Line, Column, Length;
        public bool IsError;
    }

    /// <summary>A sequence has errors. The message is the command line's report.</summary>
    public sealed class LoadException : TimelineException
    {
        public readonly Diagnostic[] Diagnostics;
        /// <summary>The files that a loader in memory lacked. Add or refuse each, and load again.</summary>
        public readonly string[] Wanted;

        internal LoadException(string report, Diagnostic[] diagnostics, string[] wanted) : base(TlStatus.Load, report)
        {
            Diagnostics = diagnostics;
            Wanted = wanted;
        }
    }

    /// <summary>A source of files. Its sequences share models and sounds, and outlive it.</summary>
    public sealed unsafe class Loader : IDisposable
    {
        // Held here so that the collector leaves the native code's way in.
        static readonly TlReadFile serve = Serve;

        internal TlLoader Handle;
        GCHandle reader;

        Loader() { }

        /// <summary>Reads from disk, and nothing outside the folder.</summary>
        public static Loader InFolder(string folder)
        {
            TlLoader handle;
            using (var a = new Arguments()) Check(tl_loader_in_folder(a.Text(folder), &handle));
            return new Loader { Handle = handle };
        }

        /// <summary>Has only the files that you add.</summary>
        public static Loader InMemory()
        {
            TlLoader handle;
            Check(tl_loader_in_memory(&handle));
            return new Loader { Handle = handle };
        }

        /// <summary>Calls `read` for each file. Null means not found, and an exception is reported where the file is named.
        /// A sequence can make a path begin with `../` or `/`: refuse what you do not mean to serve.</summary>
        public static Loader Reading(Func<string, byte[]> read)
        {
            TlLoader handle;
            var reader = GCHandle.Alloc(read);
            Check(tl_loader_with_callback(serve, (void*)GCHandle.ToIntPtr(reader), &handle));
            return new Loader { Handle = handle, reader = reader };
        }

        public void AddFile(string path, byte[] contents)
        {
            using (var a = new Arguments())
                fixed (byte* bytes = contents) Check(tl_loader_add_file(Handle, a.Text(path), bytes, (UIntPtr)contents.Length));
        }

        public void RefuseFile(string path, string reason = null)
        {
            using (var a = new Arguments()) Check(tl_loader_refuse_file(Handle, a.Text(path), a.Text(reason)));
        }

        /// <summary>Has the next load read a file again; with null, every file.</summary>
        public void Forget(string path = null)
        {
            using (var a = new Arguments()) Check(tl_loader_forget(Handle, a.Text(path)));
        }

        /// <summary>`defaults` are for parameters, spelled as in a file. `models` are other models for actors.</summary>
        public Sequence Load(string path, string locale = null, IDictionary<string, string> defaults = null, IDictionary<string, string> models = null)
        {
            TlSequence sequence;
            TlReport report;
            TlReportInfo info;
            using (var a = new Arguments())
            {
                var options = new TlLoadOptions { Locale = a.Text(locale) };
                options.Defaults = Pairs(a, defaults, out options.DefaultCount);
                options.Models = Pairs(a, models, out options.ModelCount);
                var status = tl_load(Handle, a.Text(path), &options, &sequence, &report);
                if (status != TlStatus.Load) Check(status);
            }
            try
            {
                Check(tl_report_info(report, &info));
                var found = Lent.Room<Diagnostic>(info.DiagnosticCount);
                for (int i = 0; i < found.Length; i++)
                {
                    var it = info.Diagnostics[i];
                    found[i] = new Diagnostic
                    {
                        File = Lent.Text(it.File), Path = Lent.Text(it.Path), Message = Lent.Text(it.Message), Hint = Lent.Text(it.Hint),
                        Line = (int)it.Line, Column = (int)it.Column, Length = (int)it.Length, IsError = it.IsError != 0,
                    };
                }
                if (sequence.Id == 0) throw new LoadException(Lent.Text(info.Text), found, Lent.Texts(info.Wanted, info.WantedCount));
                return new Sequence(sequence, found);
            }
            finally { tl_report_free(report); }
        }

        /// <summary>Call it once no load is under way.</summary>
        public void Dispose()
        {
            tl_loader_free(Handle);
            if (reader.IsAllocated) reader.Free();
        }

        internal static TlPair* Pairs(Arguments a, IDictionary<string, string> pairs, out UIntPtr count)
        {
            count = (UIntPtr)(pairs?.Count ?? 0);
            if (pairs == null) return null;
            TlPair* first = (TlPair*)a.Block(pairs.Count * sizeof(TlPair)), next = first;
            foreach (var pair in pairs) *next++ = new TlPair { Name = a.Text(pair.Key), Text = a.Text(pair.Value) };
            return first;
        }

        [MonoPInvokeCallback(typeof(TlReadFile))]
        static void Serve(void* user, byte* path, TlFile file)
        {
            // An exception must not unwind through native code.
            try
            {
                byte[] contents = ((Func<string, byte[]>)GCHandle.FromIntPtr((IntPtr)user).Target)(Lent.Text(path));
                if (contents != null) fixed (byte* bytes = contents) tl_file_write(file, bytes, (UIntPtr)contents.Length);
            }
            catch (Exception error)
            {
                using (var a = new Arguments()) tl_file_fail(file, a.Text(error.Message.Replace('\0', ' ')));
            }
        }

        /// <summary>Compilers that work ahead of time, such as Unity's IL2CPP, know a callback by an attribute of this name.</summary>
        sealed class MonoPInvokeCallbackAttribute : Attribute
        {
            public MonoPInvokeCallbackAttribute(Type type) { }
        }
    }

    /// <summary>A loaded sequence. It never changes, and its plays outlive it.</summary>
    public sealed unsafe class Sequence : IDisposable
    {
        public readonly string Name;
        public readonly long Duration;
        public readonly double Fps;
        public readonly string[] Parts, Locales, Files;
        public readonly Dictionary<string, object> Parameters;
        public readonly Diagnostic[] Warnings;

        internal TlSequence Handle;

        internal Sequence(TlSequence handle, Diagnostic[] warnings)
        {
            TlSequenceInfo info;
            Check(tl_sequence_info(handle, &info));
            Handle = handle;
            Warnings = warnings;
            Name = Lent.Text(info.Name);
            Duration = info.Duration;
            Fps = info.Fps;
            Parts = Lent.Texts(info.Parts, info.PartCount);
            Locales = Lent.Texts(info.Locales, info.LocaleCount);
            Files = Lent.Texts(info.Files, info.FileCount);
            Parameters = Lent.Values(info.Parameters, info.ParameterCount);
        }

        /// <summary>A time as the sequence could spell it, such as `impact + 2f`.</summary>
        public long Time(string spelling)
        {
            long time;
            using (var a = new Arguments()) Check(tl_sequence_time(Handle, a.Text(spelling), &time));
            return time;
        }

        public void Dispose() => tl_sequence_free(Handle);
    }
}
