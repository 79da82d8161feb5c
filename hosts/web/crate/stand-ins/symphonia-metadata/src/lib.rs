//! Takes the place of `symphonia-metadata` in the web package. The engine never asks for a sound's
//! title, cover or chapters, so no page downloads their parsers.
//!
//! Each container's reader knows how long its blocks are, and skips what these functions leave unread.

use symphonia_core::meta::{MetadataId, MetadataInfo};

const fn info(metadata: MetadataId) -> MetadataInfo {
    MetadataInfo { metadata, short_name: "", long_name: "" }
}

pub mod embedded {
    pub mod vorbis {
        use symphonia_core::errors::Result;
        use symphonia_core::io::ReadBytes;
        use symphonia_core::meta::well_known::METADATA_ID_VORBIS_COMMENT;
        use symphonia_core::meta::{MetadataBuilder, MetadataInfo, MetadataSideData};

        pub const VORBIS_COMMENT_METADATA_INFO: MetadataInfo =
            crate::info(METADATA_ID_VORBIS_COMMENT);

        /// Passes over the encoder's name and the comments, and fails if they are cut short.
        pub fn read_vorbis_comment(
            reader: &mut impl ReadBytes,
            _: &mut MetadataBuilder,
            _: &mut Vec<MetadataSideData>,
        ) -> Result<()> {
            skip_text(reader)?;
            (0..reader.read_u32()?).try_for_each(|_| skip_text(reader))
        }

        fn skip_text(reader: &mut impl ReadBytes) -> Result<()> {
            let length = reader.read_u32()?;
            Ok(reader.ignore_bytes(length.into())?)
        }
    }

    pub mod flac {
        use symphonia_core::errors::Result;
        use symphonia_core::formats::{VendorDataAttachment, util::SeekIndex};
        use symphonia_core::io::ReadBytes;
        use symphonia_core::meta::well_known::METADATA_ID_FLAC;
        use symphonia_core::meta::{ChapterGroup, MetadataBuilder, MetadataInfo, Visual};
        use symphonia_core::units::TimeBase;

        pub const FLAC_METADATA_INFO: MetadataInfo = crate::info(METADATA_ID_FLAC);

        pub fn read_flac_comment_block(
            reader: &mut impl ReadBytes,
            tags: &mut MetadataBuilder,
        ) -> Result<()> {
            super::vorbis::read_vorbis_comment(reader, tags, &mut Vec::new())
        }

        pub fn read_flac_picture_block(_: &mut impl ReadBytes) -> Result<Visual> {
            Ok(Visual {
                media_type: None,
                dimensions: None,
                color_mode: None,
                usage: None,
                tags: Vec::new(),
                data: Box::default(),
            })
        }

        /// The table only narrows a binary search, which is quick in a file that is in memory.
        pub fn read_flac_seektable_block(_: &mut impl ReadBytes, _: u32) -> Result<SeekIndex> {
            Ok(SeekIndex::new())
        }

        pub fn read_flac_application_block(
            _: &mut impl ReadBytes,
            _: u32,
        ) -> Result<VendorDataAttachment> {
            Ok(VendorDataAttachment { ident: String::new(), data: Box::default() })
        }

        pub fn read_flac_cuesheet_block(
            _: &mut impl ReadBytes,
            _: TimeBase,
        ) -> Result<ChapterGroup> {
            Ok(ChapterGroup { items: Vec::new(), tags: Vec::new(), visuals: Vec::new() })
        }
    }

    pub mod riff {
        use symphonia_core::errors::Result;
        use symphonia_core::io::ReadBytes;
        use symphonia_core::meta::well_known::METADATA_ID_ID3V2;
        use symphonia_core::meta::{MetadataBuilder, MetadataRevision, MetadataSideData};

        pub fn parse_riff_info_chunk(_: [u8; 4], _: &[u8], _: &mut MetadataBuilder) -> Result<()> {
            Ok(())
        }

        pub fn read_riff_id3_chunk(
            _: &mut impl ReadBytes,
            _: &mut Vec<MetadataSideData>,
        ) -> Result<MetadataRevision> {
            Ok(MetadataBuilder::new(crate::info(METADATA_ID_ID3V2)).build())
        }
    }
}

pub mod utils {
    pub mod images {
        use symphonia_core::meta::{ColorMode, Size};

        pub struct ImageInfo {
            pub media_type: String,
            pub dimensions: Size,
            pub color_mode: ColorMode,
        }

        pub fn try_get_image_info(_: &[u8]) -> Option<ImageInfo> {
            None
        }
    }

    pub mod id3v1 {
        pub fn get_genre_name(_: u8) -> Option<String> {
            None
        }
    }

    pub mod itunes {
        use symphonia_core::errors::Result;
        use symphonia_core::meta::{MetadataBuilder, RawValue};

        pub fn parse_itunes_tag(_: String, _: RawValue, _: &mut MetadataBuilder) -> Result<()> {
            Ok(())
        }
    }
}
