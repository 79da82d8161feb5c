using System;
using System.Collections.Generic;
using static TimelineEngine.Native;
using static TimelineEngine.TimelineException;

namespace TimelineEngine
{
    public partial struct TlTransform
    {
        public static TlTransform Identity =>
            new TlTransform { Rotation = new TlQuaternion { W = 1 }, Scale = new TlVector { X = 1, Y = 1, Z = 1 } };

        /// <summary>The same transform with X negated, as Unity's importers have a glTF model. It also converts back.</summary>
        public TlTransform Mirrored()
        {
            var other = this;
            other.Position.X = -Position.X;
            other.Rotation.Y = -Rotation.Y;
            other.Rotation.Z = -Rotation.Z;
            return other;
        }
    }

    /// <summary>See TlNode.</summary>
    public sealed class SkeletonNode
    {
        public string Name, Role;
        public int Parent = NoParent;
        public TlTransform Rest = TlTransform.Identity;
        public string[] Morphs = Array.Empty<string>();
    }

    /// <summary>A skeleton of your own, which any number of actors can share and outlive.</summary>
    public sealed unsafe class Skeleton : IDisposable
    {
        internal readonly TlSkeleton Handle;

        /// <summary>With `retarget`, other rigs' animations are adapted to its rest pose and proportions.</summary>
        public Skeleton(IReadOnlyList<SkeletonNode> nodes, bool retarget = false)
        {
            TlSkeleton handle;
            using (var a = new Arguments())
            {
                var given = (TlNode*)a.Block(nodes.Count * sizeof(TlNode));
                for (int i = 0; i < nodes.Count; i++)
                {
                    var it = nodes[i];
                    var morphs = (byte**)a.Block(it.Morphs.Length * sizeof(byte*));
                    for (int m = 0; m < it.Morphs.Length; m++) morphs[m] = a.Text(it.Morphs[m]);
                    given[i] = new TlNode
                    {
                        Name = a.Text(it.Name), Role = a.Text(it.Role), Parent = it.Parent, Rest = it.Rest,
                        Morphs = morphs, MorphCount = (UIntPtr)it.Morphs.Length,
                    };
                }
                Check(tl_skeleton_new(given, (UIntPtr)nodes.Count, Arguments.Flag(retarget), &handle));
            }
            Handle = handle;
        }

        public void Dispose() => tl_skeleton_free(Handle);
    }
}
