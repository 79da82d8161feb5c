using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace TimelineEngine
{
    /// <summary>A call that the library refused. It has changed nothing.</summary>
    public class TimelineException : Exception
    {
        public readonly TlStatus Status;

        internal TimelineException(TlStatus status, string message) : base(message) { Status = status; }

        internal static unsafe void Check(TlStatus status)
        {
            if (status != TlStatus.Ok) throw new TimelineException(status, Lent.Text(Native.tl_last_error()));
        }
    }

    /// <summary>Times are in flicks, which add up exactly.</summary>
    public static class Flicks
    {
        public const long Second = Native.Second;

        public static long FromSeconds(double seconds) => checked((long)Math.Round(seconds * Second));

        public static double ToSeconds(long flicks) => (double)flicks / Second;
    }

    /// <summary>Copies what the library lends.</summary>
    static unsafe class Lent
    {
        public static string Text(byte* text)
        {
            if (text == null) return null;
            int length = 0;
            while (text[length] != 0) length++;
            return Encoding.UTF8.GetString(text, length);
        }

        /// <summary>An array to fill. An empty one costs nothing.</summary>
        public static T[] Room<T>(UIntPtr count) => count == UIntPtr.Zero ? Array.Empty<T>() : new T[(int)count];

        public static string[] Texts(byte** texts, UIntPtr count)
        {
            var copy = Room<string>(count);
            for (int i = 0; i < copy.Length; i++) copy[i] = Text(texts[i]);
            return copy;
        }

        public static int[] Indices(UIntPtr* indices, UIntPtr count)
        {
            var copy = Room<int>(count);
            for (int i = 0; i < copy.Length; i++) copy[i] = (int)indices[i];
            return copy;
        }

        /// <summary>A double, a bool, a string or a float[].</summary>
        public static object Value(TlValue value)
        {
            switch ((TlValueKind)value.Kind)
            {
                case TlValueKind.Number: return value.Number;
                case TlValueKind.Boolean: return value.Boolean != 0;
                case TlValueKind.Text: return Text(value.Text);
                default: return new ReadOnlySpan<float>(value.Vector, (int)value.Length).ToArray();
            }
        }

        public static Dictionary<string, object> Values(TlNamedValue* values, UIntPtr count)
        {
            var copy = new Dictionary<string, object>((int)count);
            for (int i = 0; i < (int)count; i++) copy[Text(values[i].Name)] = Value(values[i].Value);
            return copy;
        }
    }

    /// <summary>Native copies of one call's arguments.</summary>
    sealed unsafe class Arguments : IDisposable
    {
        readonly List<IntPtr> blocks = new List<IntPtr>();

        public void* Block(int bytes)
        {
            blocks.Add(Marshal.AllocHGlobal(bytes));
            return (void*)blocks[blocks.Count - 1];
        }

        public byte* Text(string text)
        {
            if (text == null) return null;
            if (text.IndexOf('\0') >= 0) throw new ArgumentException("text cannot hold the character U+0000");
            byte[] bytes = Encoding.UTF8.GetBytes(text + "\0");
            var copy = Block(bytes.Length);
            Marshal.Copy(bytes, 0, (IntPtr)copy, bytes.Length);
            return (byte*)copy;
        }

        /// <summary>Takes any number, a bool, a string or a float[].</summary>
        public TlValue Value(object value)
        {
            if (value == null) throw new ArgumentNullException(nameof(value));
            if (value is bool) return new TlValue { Kind = (uint)TlValueKind.Boolean, Boolean = Flag((bool)value) };
            if (value is string) return new TlValue { Kind = (uint)TlValueKind.Text, Text = Text((string)value) };
            var vector = value as float[];
            // By way of a decimal, 0.1f is 0.1, which is what a condition compares it with and a subtitle shows.
            if (value is float) value = double.Parse(((float)value).ToString("R", Invariant), Invariant);
            if (vector == null) return new TlValue { Kind = (uint)TlValueKind.Number, Number = Convert.ToDouble(value) };
            var copy = (float*)Block(vector.Length * sizeof(float));
            Marshal.Copy(vector, 0, (IntPtr)copy, vector.Length);
            return new TlValue { Kind = (uint)TlValueKind.Vector, Vector = copy, Length = (UIntPtr)vector.Length };
        }

        static IFormatProvider Invariant => System.Globalization.CultureInfo.InvariantCulture;

        public static uint Flag(bool on) => on ? 1u : 0u;

        public void Dispose()
        {
            foreach (var block in blocks) Marshal.FreeHGlobal(block);
        }
    }
}
